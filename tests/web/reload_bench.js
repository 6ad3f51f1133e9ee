// reload_bench.js POSEBAKE ROUNDS: times `play` from a save to the new picture, beside `report`, and prints JSON.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { launch, open } from './browser.js';
import { folder, posebake, serve, shooter, skip } from './program.js';

const launched = await launch();
const browser = typeof launched === 'string' ? skip(launched) : launched;
const files = ['graph.yaml', shooter[1]];

/** @param {number} edit */
function save(edit) {
  const graph = { include: shooter[0], variables: { edit } };
  writeFileSync(join(folder, files[0]), JSON.stringify(graph));
}

/** @param {() => Promise<unknown> | unknown} work */
async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @param {string[]} options */
async function timePictures(options) {
  save(0);
  const server = await serve([...files, ...options]);
  const { page } = await open(browser, server.address, { viewport: { width: 1280, height: 720 } });
  const rounds = [];
  // The first two compile the ghost's shaders.
  for (let edit = 1; edit <= Number(process.argv[3]) + 2; ++edit) {
    const report = await millisecondsOf(() => posebake(['report', ...files, ...options, '-o', 'page.html']));
    const opening = await millisecondsOf(async () => (await open(browser, join(folder, 'page.html'))).page.close());
    // A message that is posted while a picture is made arrives once it is painted.
    await page.evaluate(`window.painted = new Promise((done) => new MutationObserver(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => done(Date.now());
      if (document.body.dataset.run > ${edit}) port2.postMessage(0);
    }).observe(document.body, { attributeFilter: ['data-run'] })); 0`);
    await page.waitForTimeout(500);
    const saved = Date.now();
    save(edit);
    rounds.push({ report, opening, picture: Number(await page.evaluate('window.painted')) - saved });
    await page.waitForTimeout(500);
  }
  await page.close();
  await server.stop();
  return rounds.slice(2);
}

/** The server's memory and the page's, after a tenth of the reloads and after all. */
async function weighReloads() {
  save(0);
  const server = await serve([...files, '--no-mesh']);
  const { page } = await open(browser, server.address, { webgl: false });
  const tools = await page.context().newCDPSession(page);
  const sizes = [];
  for (let edit = 1; edit <= 1000; ++edit) {
    save(edit);
    await page.waitForSelector(`body[data-run="${edit + 1}"]`);
    if (edit !== 100 && edit !== 1000) continue;
    await tools.send('HeapProfiler.collectGarbage');
    const status = readFileSync(`/proc/${server.pid}/status`, 'utf8');
    sizes.push({
      server: Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]),
      page: (await tools.send('Runtime.getHeapUsage')).usedSize,
    });
  }
  await server.stop();
  return sizes;
}

console.log(
  JSON.stringify({
    plain: await timePictures(['--no-mesh']),
    dressed: await timePictures([]),
    sizes: await weighReloads(),
  }),
);
await browser.close();
