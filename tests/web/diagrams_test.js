// diagrams_test.js POSEBAKE: holds the page of a large graph to being read, by eye and by keyboard.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { goTo, launch, open, reading, shows } from './browser.js';
import { graph, states, timeline } from './large_graph.js';
import { folder, posebake, shooter, skip, source } from './program.js';

/** @typedef {import('playwright-core').Page} Page */

const launched = await launch();
const browser = typeof launched === 'string' ? skip(launched) : launched;
after(() => browser.close());

writeFileSync(join(folder, 'large.yaml'), JSON.stringify(graph));
writeFileSync(join(folder, 'ways.yaml'), JSON.stringify(timeline));
posebake(['report', 'large.yaml', 'ways.yaml', '--no-mesh', '-o', 'large.html']);

/** @type {(name: string, hash?: string) => ReturnType<typeof open>} */
const openSmall = (name, hash = '') =>
  open(browser, join(folder, name), { webgl: false, hash, viewport: { width: 1280, height: 720 } });

/** The height on the screen of the smallest text of any element. @type {(page: Page) => Promise<number>} */
const smallestText = (page) =>
  page.evaluate(`Math.min(...[...document.querySelectorAll('body *:not(title, script)')]
    .filter((each) => each.checkVisibility() && [...each.childNodes].some((part) => part instanceof Text && part.data.trim()))
    .map((each) => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))`);

/** How many pairs of them cover each other. @type {(page: Page, selector: string) => Promise<number>} */
const overlaps = (page, selector) =>
  page.evaluate(`[...document.querySelectorAll('${selector}')].map((each) => each.getBoundingClientRect())
    .flatMap((a, i, all) => all.slice(0, i).filter((b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1)).length`);

/** @param {Page} page */
async function checkEachPicture(page) {
  assert.ok((await smallestText(page)) >= 10.99);
  for (const enlarge of await page.locator('.enlarge').all()) {
    await enlarge.click();
    await page.waitForSelector('.card.full');
    assert.ok((await smallestText(page)) >= 10.99);
    assert.equal(await overlaps(page, '.full .state .outline, .full .sample'), 0);
    await page.keyboard.press('Escape');
  }
}

test('every name of 30 states and 17 samples is whole, apart and 11 pixels high', async () => {
  const { page, faults } = await openSmall('large.html', '#frame=75');
  assert.deepEqual(await page.locator('.state text').allTextContents(), states);
  await checkEachPicture(page);
  const weights = JSON.parse(posebake(['trace', 'large.yaml', 'ways.yaml', '-o', '-']).stdout.split('\n')[75]).nodes
    .ground.weights;
  const listed = Object.entries(weights).map(([name, weight]) => `${name}${Math.round(100 * weight)}%`);
  assert.deepEqual((await page.locator('.legend li').allTextContents()).sort(), listed.sort());
  assert.equal(await overlaps(page, '.sample, .point'), 0);
  await page.locator('.enlarge').last().click();
  assert.equal((await page.locator('.full .sample').allTextContents()).filter((text) => text !== '').length, 17);
  assert.deepEqual(faults, []);
  await page.close();
});

test('only the transition that fires is lit, with its rule, and the keyboard reaches it', async () => {
  const { page, faults } = await openSmall('large.html');
  assert.equal(await page.locator('.arrow.exit').count(), 6);
  await page.locator('.arrow').first().focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await shows(page, 30);
  assert.equal(await page.locator('.arrow.live').count(), 1);
  assert.equal(await page.textContent('.rules'), 'wanted == 1');
  await page.waitForURL(/#frame=30$/);

  await page.focus('#frame');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowUp');
  await shows(page, 32);
  assert.equal(await page.locator('.reason').first().textContent(), 'its rule is false');
  const widthOf = async () => (await page.locator('#side').boundingBox())?.width ?? 0;
  const narrow = await widthOf();
  await page.focus('#side-divider');
  await page.keyboard.press('ArrowLeft');
  assert.ok((await widthOf()) > narrow + 20);
  assert.deepEqual(faults, []);
  await page.close();
});

const soulslike = source('../../../shared/engines/godot/projects/soulslike/player/player_charbody3d.tscn');
test('a real Godot scene can be read', { skip: !existsSync(soulslike) && '../shared is not there' }, async () => {
  posebake(['report', soulslike, '--duration', '1', '--no-mesh', '-o', 'souls.html']);
  const { page, faults } = await openSmall('souls.html');
  await checkEachPicture(page);
  assert.deepEqual(faults, []);
  await page.close();
});

test('an aim offset that is off says so, a switch names its poses, and a finding in the graph has a frame', async () => {
  posebake(['report', ...shooter, '--no-mesh', '-o', 'shooter.html']);
  const { page } = await openSmall('shooter.html', '#frame=750');
  assert.equal(await page.textContent('.card:has(h2[title=aimed]) summary .muted'), 'aim offset, off: alpha 0');
  await page.close();

  const twisted = { include: source('../../examples/symptoms/twisted_legs.yaml'), inputs: { pick: 'int' } };
  const choice = { type: 'switch', poses: ['walk', 'aimed'], index: 'pick', duration: 0 };
  writeFileSync(join(folder, 'twisted.yaml'), JSON.stringify({ ...twisted, output: choice }));
  writeFileSync(
    join(folder, 'turn.yaml'),
    'duration: 2\ncurves: {pick: [[0, 0], [1, 1]], yaw: [[0, 0], [1.5, 90], [2, 0]]}',
  );
  posebake(['report', 'twisted.yaml', 'turn.yaml', '--no-mesh', '-o', 'twisted.html']);
  const { page: other } = await openSmall('twisted.html');
  assert.equal(await reading(other, 'output'), 'walk 100%');
  await other.click('.finding:has-text("aim-moves-legs")');
  await shows(other, 45);
  await goTo(other, 30);
  assert.equal(await reading(other, 'output'), 'aimed 100%');
  await other.close();
});

test('a page that is cut short says so', async () => {
  const whole = readFileSync(join(folder, 'large.html'), 'utf8');
  writeFileSync(join(folder, 'cut.html'), whole.slice(0, whole.length / 2));
  const page = await browser.newPage();
  await page.goto(`file://${join(folder, 'cut.html')}`);
  assert.match((await page.textContent('body')) ?? '', /cut short/);
  await page.close();
});
