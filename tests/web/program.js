// Runs the posebake that the test was given, in a folder that is removed at the end.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const folder = mkdtempSync(join(tmpdir(), 'posebake-page-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/** @param {string} path from the tests' own folder */
export const source = (path) => fileURLToPath(new URL(path, import.meta.url));

export const shooter = [source('../../examples/shooter.yaml'), source('../../examples/shooter.timeline.yaml')];

/** @param {string[]} words */
export function posebake(words, status = 0) {
  const run = spawnSync(resolve(process.argv[2]), words, { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 26 });
  assert.equal(run.status, status, run.stderr);
  return run;
}

/**
 * Starts `posebake play`. `stop` presses Ctrl-C, and gives the exit status.
 * @param {string[]} words
 */
export async function serve(words) {
  const server = spawn(resolve(process.argv[2]), ['play', ...words], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(server, 'exit');
  process.on('exit', () => server.kill());
  const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
  assert.match(String(line), /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/\n$/);
  const stop = async () => {
    server.kill('SIGINT');
    return (await ended)[0];
  };
  return { address: String(line).trim(), pid: server.pid, stop };
}

/**
 * Ends with the status that ctest counts as skipped.
 * @param {string} reason
 * @returns {never}
 */
export function skip(reason) {
  console.log(`skipped: ${reason}`);
  process.exit(77);
}
