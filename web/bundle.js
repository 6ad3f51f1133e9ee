// bundle.js FOLDER OUT.cpp: bundles the page with the packages installed in FOLDER, and writes it as a C++ string.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const [folder, out] = process.argv.slice(2).map((path) => resolve(path));
const here = fileURLToPath(new URL('.', import.meta.url));
const packages = join(folder, 'node_modules');
/** @type {import('esbuild')} */
const esbuild = createRequire(join(folder, 'package.json'))('esbuild');

/** @param {string} entry */
function bundled(entry) {
  const { outputFiles } = esbuild.buildSync({
    entryPoints: [join(here, entry)],
    alias: {
      three: join(packages, 'three', 'src', 'Three.js'),
      '@dagrejs/dagre': join(packages, '@dagrejs', 'dagre', 'dist', 'dagre.esm.js'),
    },
    bundle: true,
    minify: true,
    target: 'es2022',
    write: false,
  });
  return outputFiles[0].text;
}

const licences = ['three', '@dagrejs/dagre', '@dagrejs/graphlib'].map(
  (name) => `This page includes ${name}.\n\n${readFileSync(join(packages, name, 'LICENSE'), 'utf8')}`,
);
const html = readFileSync(join(here, 'index.html'), 'utf8')
  .replace('<!--licence-->', () => `<!-- ${licences.join('\n')}-->`)
  .replace('<!--style-->', () => `<style>${bundled('style.css')}</style>`)
  .replace('<!--script-->', () => `<script>${bundled('main.ts')}</script>`);

// Microsoft's compiler limits each piece of a string to 16 kB.
const pieces = html.replace(/[^]{1,4000}/gu, (piece) => `R"posebake_page(${piece})posebake_page"\n`);

writeFileSync(
  out,
  `#include <string_view>
namespace posebake::page {
std::string_view bundled_html() {
  static const char html[] = ${pieces};
  return {html, sizeof html - 1};
}
}
`,
);
