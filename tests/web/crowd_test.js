// The crowd example must draw the same picture from either kind of texture, and move.
//   node tests/web/crowd_test.js build/posebake
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { launch } from './browser.js';
import { folder, posebake, skip, source } from './program.js';

const launched = await launch();
const browser = typeof launched === 'string' ? skip(launched) : launched;
after(() => browser.close());

/**
 * The page's pixels at each time. Its files come from the disk, and it draws only when it is asked to.
 * @param {string} kind
 * @param {number[]} times
 */
async function draw(kind, times) {
  posebake(['batch', source('../../examples/crowd/moves.yaml'), '--into', `${kind}/crowd.exr`, '--crowd', kind]);
  const page = await browser.newPage({ viewport: { width: 400, height: 240 }, offline: true });
  page.setDefaultTimeout(300_000);
  /** @type {string[]} */
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  await page.route('**', (route) => {
    const places = [join(folder, kind), source('../../examples/crowd'), source('../..')];
    const path = places.map((place) => join(place, new URL(route.request().url()).pathname)).find(existsSync);
    return path === undefined ? route.abort() : route.fulfill({ path });
  });
  await page.addInitScript('window.requestAnimationFrame = (draw) => { window.drawAt = draw; }');
  // With no graphics card, a thousand take many seconds a frame.
  await page.goto('http://crowd.invalid/index.html?count=20');
  await page.waitForFunction('!!window.drawAt', undefined, { polling: 100 });
  /** @type {number[][]} */
  const pictures = [];
  for (const time of times) {
    pictures.push(await page.evaluate(`{
      drawAt(${time});
      const copy = new OffscreenCanvas(innerWidth, innerHeight).getContext('2d');
      copy.drawImage(document.querySelector('canvas'), 0, 0);
      [...copy.getImageData(0, 0, innerWidth, innerHeight).data.filter((_, i) => i % 4 === 0)];
    }`));
  }
  await page.close();
  assert.deepEqual(faults, []);
  return pictures;
}

/** @type {(a: number[], b: number[]) => number} */
const shareThatDiffers = (a, b) => a.filter((red, i) => Math.abs(red - b[i]) > 16).length / a.length;

test('both kinds draw the same moving crowd', async () => {
  const [first, later] = await draw('matrices', [0, 400]);
  const [fromVertices] = await draw('vertices', [400]);
  assert.ok(shareThatDiffers(first, later) > 0.01, 'the crowd does not move');
  assert.ok(shareThatDiffers(later, fromVertices) < 0.001, 'the kinds differ');
});
