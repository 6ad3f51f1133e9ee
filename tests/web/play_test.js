// play_test.js POSEBAKE: edits and steers a graph that `posebake play` serves, in headless Chromium.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { goTo, launch, open, picture, reading } from './browser.js';
import { folder, posebake, serve, shooter, skip, source } from './program.js';

/** @typedef {import('playwright-core').Page} Page */

const launched = await launch();
const browser = typeof launched === 'string' ? skip(launched) : launched;
after(() => browser.close());

/** @param {number | string} limit */
const graphWith = (limit) => `include: ${JSON.stringify(source('../../examples/mannequin.yaml'))}
constants: {gain: 1}
inputs: {speed: float, look: rotator, hit: trigger, spare: float, go: {type: request, options: [a, b]}}
variables: {pace: speed * gain, lean: look.yaw / 180}
nodes:
  move: {type: blend_space, axes: [{value: pace}], samples: [{clip: walk, at: 0}, {clip: run, at: 4}]}
  body:
    type: state_machine
    states:
      still: {pose: {type: lerp, poses: [idle, stunned], value: lean}, transitions: [{to: moving, when: speed > ${limit}}]}
      moving: {pose: move, transitions: [{to: still, when: hit or go == 1}]}
output: body
`;

/** As editors save: beside the file, then over it. @type {(name: string, text: string) => void} */
function save(name, text) {
  writeFileSync(join(folder, 'saving'), text);
  renameSync(join(folder, 'saving'), join(folder, name));
}

/** @type {(page: Page, selector: string, text: string) => Promise<void>} */
const says = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @type {(page: Page, name: string, value: number) => Promise<void>} */
const slide = (page, name, value) => page.fill(`.control[data-name="${name}"] [type=range]`, String(value));

/** @param {Page} page */
async function playsOn(page) {
  const frame = Number(await page.getAttribute('body', 'data-frame'));
  while (Number(await page.getAttribute('body', 'data-frame')) < frame + 4) await page.waitForTimeout(50);
}

test('an edit reaches the page at the same frame, and a broken one shows its line until it is mended', async () => {
  save('edited.yaml', graphWith(3));
  save('ramp.yaml', 'duration: 2\ncurves: {speed: [[0, 0], [2, 4]]}\n');
  const server = await serve(['edited.yaml', 'ramp.yaml']);
  const { page, faults } = await open(browser, server.address);
  await goTo(page, 30);
  await page.keyboard.press('2');
  assert.equal(await reading(page, 'body'), 'still 100%');
  const meshesOnly = '#ground, #lines, #layers { visibility: hidden }';
  const before = await picture(page, meshesOnly);

  save('edited.yaml', graphWith(1));
  await says(page, '.row[data-name=body]', 'moving 100%');
  assert.equal(await page.getAttribute('body', 'data-frame'), '30');
  const withGhost = await picture(page, meshesOnly);
  await page.click('text=Run before');
  assert.ok(!withGhost.equals(await picture(page, meshesOnly)));

  save('edited.yaml', graphWith('sped'));
  await says(page, '#fault', 'edited.yaml:10:');
  assert.equal(await reading(page, 'body'), 'moving 100%');
  save('edited.yaml', graphWith(3));
  await page.waitForSelector('#fault', { state: 'hidden' });
  await says(page, '.row[data-name=body]', 'still 100%');
  assert.ok(before.equals(await picture(page, meshesOnly)), 'the camera is where it was');

  save('ramp.yaml', 'duration: 2\ncurves: {speed: 3.5}\n');
  await says(page, '.row[data-name=speed]', '3.5');
  await slide(page, 'gain', 0.5);
  await says(page, '.row[data-name=pace]', '1.75');
  assert.deepEqual(faults, []);
  await page.close();
  assert.equal(await server.stop(), 0);
});

test('what is played by hand is saved with the keys that it needs, and bakes to the hashes that were shown', async () => {
  save('steered.yaml', graphWith(1));
  const server = await serve(['steered.yaml', '--no-mesh']);
  const { page, faults } = await open(browser, server.address, { webgl: false });
  await slide(page, 'speed', 0.5);
  await says(page, '.reason', 'its rule is false: 0.5 > 1');
  const slow = Number(await page.getAttribute('body', 'data-frame')) + 1;
  await slide(page, 'look.yaw', 171);
  await playsOn(page);
  await page.fill('[aria-label="look.yaw as a number"]', '-170.3');
  await page.keyboard.press('Enter');
  await playsOn(page);
  const standing = await picture(page);
  await slide(page, 'speed', 3);
  await says(page, '.row[data-name=move]', 'run 75%');
  assert.ok(!standing.equals(await picture(page)));

  // The axis is a variable, so the input behind it is searched for.
  await page.locator('.viewport.steered .hull').first().scrollIntoViewIfNeeded();
  await page.locator('.viewport.steered circle:has(title:text("run"))').click({ force: true });
  await says(page, '.row[data-name=move]', 'run 100%');
  await page.keyboard.down('Shift');
  await page.keyboard.down('w');
  await says(page, '.row[data-name=move]', '50%');
  await page.keyboard.up('w');
  await page.keyboard.up('Shift');
  await says(page, '.row[data-name=move]', 'walk 100%');
  await page.click('.control[data-name=go] >> text=b');
  await says(page, '.row[data-name=body]', 'still 100%');

  // An edit plays it all again on the new graph.
  await page.click('#play');
  await says(page, '#play', 'Play');
  await goTo(page, slow);
  assert.equal(await reading(page, 'body'), 'still 100%');
  save('steered.yaml', graphWith(0.25));
  await page.waitForSelector('body[data-run="2"]');
  await goTo(page, slow);
  assert.match(await reading(page, 'body'), /moving/);

  await page.click('#save');
  await says(page, '#said', 'frames as');
  const timeline = readFileSync(join(folder, 'recording.yaml'), 'utf8');
  assert.match(timeline, /speed: \{interpolation: step, keys: \[(\[[\d., ]+\](, )?){4,6}\]\}/);
  assert.doesNotMatch(timeline, /spare|hit/);
  const whole = posebake(['bake', 'steered.yaml', 'recording.yaml', '--hash']).stdout.trim();
  assert.ok((await page.textContent('#said'))?.endsWith(whole));
  const trace = posebake(['trace', 'steered.yaml', 'recording.yaml', '-o', '-']).stdout.trim().split('\n');
  assert.equal(String(trace.length - 1), await page.getAttribute('#frame', 'max'));
  for (const frame of [0, trace.length >> 1, trace.length - 1]) {
    await goTo(page, frame);
    assert.equal(await page.textContent('#controls summary .muted'), JSON.parse(trace[frame]).hash);
  }
  assert.deepEqual(faults, []);

  for (const [name, refusal] of [
    ['steered', 'already there'],
    ['../out', 'plain name'],
  ]) {
    await page.fill('#recording', name);
    await page.click('#save');
    await says(page, '#said', refusal);
  }
  assert.equal(readFileSync(join(folder, 'steered.yaml'), 'utf8'), graphWith(0.25));
  assert.ok(!existsSync(join(folder, '..', 'out.yaml')));
  await page.close();
  assert.equal(await server.stop(), 0);
});

test('a drag takes over, and what was played outlasts an edit, the timeline and a second page', async () => {
  save('shared.yaml', graphWith(-1));
  const server = await serve(['shared.yaml', '--no-mesh']);
  const { page } = await open(browser, server.address, { webgl: false, viewport: { width: 1100, height: 1200 } });
  const line = await page.locator('.viewport.steered .hull').first().boundingBox();
  assert.ok(line);
  await page.mouse.move(line.x + line.width / 2, line.y);
  await page.mouse.down();
  await says(page, '#subtitle', 'live');
  await page.mouse.move(line.x + line.width + 9, line.y);
  await says(page, '.row[data-name=move]', 'run 100%');
  await page.mouse.up();

  const { page: second } = await open(browser, server.address, { webgl: false });
  await second.click('#steer');
  await says(page, '#said', 'Another page');
  await second.close();
  save('shared.yaml', graphWith(3));
  await page.waitForSelector('body[data-run="2"]');
  await page.fill('#recording', 'kept');
  await page.click('#save');
  await says(page, '#said', 'frames as');
  assert.match(readFileSync(join(folder, 'kept.yaml'), 'utf8'), /speed: .*, 4\]/);
  await says(page, '#said', posebake(['bake', 'shared.yaml', 'kept.yaml', '--hash']).stdout.trim());
  await page.close();
  assert.equal(await server.stop(), 0);
});

test('a gamepad steers a direction and a speed that are worked out from a velocity', async () => {
  const server = await serve([source('../../examples/strafe.yaml'), '--no-mesh']);
  const { page, faults } = await open(browser, server.address, { webgl: false });
  await page.evaluate(`navigator.getGamepads = () => [{ axes: [1, 0, 0, 0], buttons: [] }];
    dispatchEvent(new Event('gamepadconnected'))`);
  await says(page, '.legend', 'right100%');
  assert.deepEqual(faults, []);
  await page.close();
  assert.equal(await server.stop(), 0);
});

test('the server answers its own address alone, and bounds what it is sent', async () => {
  const server = await serve(shooter);
  const { port, pathname } = new URL(server.address);
  /** @type {(path: string, headers?: Record<string, string>, body?: string) => Promise<number | undefined>} */
  const statusOf = (path, headers = {}, body = undefined) =>
    new Promise((resolve) => {
      const asked = request({ host: '127.0.0.1', port, path, headers, method: body ? 'POST' : 'GET' });
      asked.on('response', (answer) => resolve(answer.resume().statusCode)).on('error', () => resolve(undefined));
      asked.end(body);
    });
  assert.equal(await statusOf(pathname), 200);
  assert.equal(await statusOf('/'), 403);
  assert.equal(await statusOf(`/${'0'.repeat(32)}/`), 403);
  assert.equal(await statusOf('/run', {}, '{}'), 403);
  assert.equal(await statusOf(pathname, { Host: `example.test:${port}` }), 403);
  assert.equal(await statusOf(`${pathname}../shooter.yaml`), 404);
  assert.equal(await statusOf(`${pathname}live`, { 'Content-Encoding': 'gzip' }, '{}'), 415);
  assert.equal(await statusOf(`${pathname}live`, {}, '{}'), 200);
  /** @param {unknown} frames */
  const step = (frames) => statusOf(`${pathname}step`, {}, JSON.stringify({ live: 1, frames }));
  assert.equal(await step([[[0, 1, 0, 0]]]), 200);
  assert.equal(await step([[[99, 1, 0, 0]]]), 400);
  assert.equal(await step(Array(257).fill([])), 400);
  assert.ok([413, undefined].includes(await step('x'.repeat(300_000))));

  // A head with no end is cut off, and not gathered.
  const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
  const closed = new Promise((resolve) => socket.resume().on('close', resolve));
  const feed = setInterval(() => socket.write('x'.repeat(1 << 16)), 5);
  await closed;
  clearInterval(feed);
  assert.ok(socket.bytesWritten < 1 << 24);

  assert.match(posebake(['play', ...shooter, '--port', port], 3).stderr, /cannot listen on port/);
  assert.equal(await server.stop(), 0);
  assert.match(posebake(['play', 'absent.yaml'], 2).stderr, /absent\.yaml/);
});
