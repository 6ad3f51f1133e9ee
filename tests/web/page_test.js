// page_test.js POSEBAKE: makes pages with the program, and uses them in headless Chromium.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { goTo, launch, open, picture, reading, shows } from './browser.js';
import { folder, posebake, shooter, skip, source } from './program.js';

const launched = await launch();
const browser = typeof launched === 'string' ? skip(launched) : launched;
after(() => browser.close());

test('scrubbing changes the meshes and the values, which are those of the trace', async () => {
  posebake(['report', ...shooter, '-o', 'shooter.html']);
  const trace = posebake(['trace', ...shooter, '-o', '-'])
    .stdout.trim()
    .split('\n');
  const { page, faults } = await open(browser, join(folder, 'shooter.html'));
  const meshesOnly = '#ground, #lines { visibility: hidden }';
  const first = await picture(page, meshesOnly);
  assert.equal(await reading(page, 'speed'), '0');

  const ruler = await page.locator('#ruler').boundingBox();
  assert.ok(ruler);
  await page.mouse.move(ruler.x + 2, ruler.y + 10);
  await page.mouse.down();
  await page.mouse.move(ruler.x + ruler.width / 2, ruler.y + 10, { steps: 2 });
  await page.mouse.up();
  await shows(page, 420);
  assert.equal(await reading(page, 'speed'), '4');
  assert.ok(!first.equals(await picture(page, meshesOnly)));

  await page.keyboard.press('m');
  for (const frame of [77, 301, 520]) {
    await goTo(page, frame);
    const { values, nodes, sockets } = JSON.parse(trace[frame]);
    assert.equal(Number(await reading(page, 'aim_yaw')), Number(values.aim_yaw.toPrecision(4)));
    assert.ok(Math.abs(parseFloat(await reading(page, 'muzzle aim error')) - sockets.muzzle.error) < 0.01);
    assert.equal(await page.textContent('.state.live text'), nodes.legs.state);
  }
  assert.deepEqual(faults, []);
  await page.close();
});

test('with no WebGL, names show as text, findings jump to their frame and the keys work', async () => {
  const timeline = 'duration: 3\ncurves: {speed: [[0, 0], [2, 2]]}\nassertions: [{at: 2.5, value: speed < 1}]\n';
  writeFileSync(join(folder, 'ramp.yaml'), timeline);
  posebake(['report', source('awkward.yaml'), 'ramp.yaml', '-o', 'awkward.html']);
  const { page, faults } = await open(browser, join(folder, 'awkward.html'), { webgl: false, colorScheme: 'dark' });
  assert.match((await page.textContent('#notes')) ?? '', /no WebGL/);
  const first = await picture(page);

  await page.click('.finding.error');
  await shows(page, 75);
  assert.ok(!first.equals(await picture(page)));
  assert.equal(await page.textContent('.state.live text'), '</script><b>');
  assert.equal(await reading(page, 'body'), '</script><b> 100%');
  assert.equal(await page.locator('b').count(), 0);

  // The speed passes 1 after frame 30, and the fade takes 15 frames.
  const steps = { Home: 0, '.': 31, ArrowRight: 32, 'Shift+ArrowRight': 62, ArrowLeft: 61, End: 90 };
  for (const [key, frame] of Object.entries(steps)) {
    await page.keyboard.press(key);
    await shows(page, frame);
  }
  await goTo(page, 34);
  assert.equal(await reading(page, 'body'), '</script><b> 20%');
  assert.equal(await page.locator('.arrow.live').count(), 1);
  await page.keyboard.press('Space');
  await page.waitForSelector('body:not([data-frame="34"])');

  assert.equal(await page.getAttribute('html', 'data-theme'), 'dark');
  await page.keyboard.press('t');
  assert.equal(await page.getAttribute('html', 'data-theme'), 'light');
  assert.deepEqual(faults, []);
  await page.close();
});

test('a comparison opens at its worst frame and plots the error', async () => {
  posebake(['bake', source('awkward.yaml'), '--duration', '1', '-o', 'a.glb']);
  posebake(['bake', source('awkward.yaml'), '--duration', '1', '-o', 'a.csv']);
  // The root joint, and so every joint, is moved by 250 mm on frame 12.
  const rows = readFileSync(join(folder, 'a.csv'), 'utf8').split('\n');
  const moved = rows.findIndex((row) => row.startsWith('12,'));
  rows[moved] = rows[moved]
    .split(',')
    .map((cell, index) => (index === 3 ? Number(cell) + 0.25 : cell))
    .join(',');
  writeFileSync(join(folder, 'b.csv'), rows.join('\n'));
  posebake(['diff', 'b.csv', 'a.glb', '--html', 'diff.html'], 1);

  const { page, faults } = await open(browser, join(folder, 'diff.html'));
  await shows(page, 12);
  assert.equal(await reading(page, 'position error'), '250 mm');
  const meshesOnly = '#ground, #lines, #layers { visibility: hidden }';
  const both = await picture(page, meshesOnly);
  await page.keyboard.press('b');
  await page.waitForSelector('.figure1[aria-pressed="false"]');
  assert.ok(!both.equals(await picture(page, meshesOnly)));
  await goTo(page, 13);
  assert.equal(await reading(page, 'position error'), '0 mm');
  assert.deepEqual(faults, []);
  await page.close();
});

test('a failed verify leaves an overlay, or the run if there are no poses to overlay, until the job passes', async () => {
  /** @param {number} speed */
  const writeManifest = (speed) => {
    const job = { graph: source('awkward.yaml'), duration: 1, set: { speed } };
    const jobs = [
      { name: 'poses', ...job },
      { name: 'digest', golden: 'hash', ...job },
    ];
    writeFileSync(join(folder, 'jobs.yaml'), JSON.stringify({ jobs }));
  };
  writeManifest(0);
  posebake(['verify', 'jobs.yaml', '--update']);
  writeManifest(2);
  assert.match(posebake(['verify', 'jobs.yaml'], 1).stdout, /poses\.failed\.html/);
  const [overlay, run] = ['poses', 'digest'].map((name) => join(folder, 'failed', `${name}.failed.html`));
  /** @type {[string, string, RegExp][]} */
  const expected = [
    [overlay, 'past the tolerance', /true/],
    [run, 'speed', /^2$/],
  ];
  for (const [file, row, value] of expected) {
    const { page, faults } = await open(browser, file, { webgl: false });
    assert.match(await reading(page, row), value);
    assert.deepEqual(faults, []);
    await page.close();
  }
  writeManifest(0);
  posebake(['verify', 'jobs.yaml']);
  assert.ok(!existsSync(overlay) && !existsSync(run));
});

test("an audit's page opens its worst clip at its worst frame, and the others from the list", async () => {
  const limits = ['--limit', 'loops=jump', '--take', 'walk', '--take', 'jump'];
  posebake(['audit', source('../../examples/mannequin.glb'), ...limits, '--html', 'audit.html'], 1);
  const { page, faults } = await open(browser, join(folder, 'audit.html'), { webgl: false });
  await shows(page, 15);
  assert.equal(await page.textContent('#title'), 'jump');
  assert.match((await page.textContent('.finding')) ?? '', /loop-seam/);
  await page.click('#clips a:has-text("walk")');
  await shows(page, 0);
  assert.equal(await page.textContent('#title'), 'walk');
  assert.deepEqual(faults, []);
  await page.close();
});
