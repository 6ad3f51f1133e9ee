// Opens pages, from disk or from `posebake play`, in the Chromium on PATH, and notes all that a page must never do.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';

const flags = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // WebGL on the processor, so that no graphics card is needed.
  '--disable-gpu',
  '--enable-unsafe-swiftshader',
];

/** @returns {Promise<import('playwright-core').Browser | string>} the browser, or why there is none */
export async function launch() {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
    .find(existsSync);
  if (executablePath === undefined) return 'chromium is not on PATH';
  const playwright = await import('playwright-core').catch(() => undefined);
  if (playwright === undefined) return 'playwright-core is not installed; run npm ci';
  return playwright.chromium.launch({ executablePath, args: flags });
}

/**
 * @param {import('playwright-core').Browser} browser
 * @param {string} file a path, or the address that `posebake play` printed
 * @param {{webgl?: boolean, hash?: string} & import('playwright-core').BrowserContextOptions} options
 */
export async function open(browser, file, { webgl = true, hash = '', ...options } = {}) {
  const isServed = file.startsWith('http://127.0.0.1:');
  const page = await browser.newPage({ viewport: { width: 1100, height: 760 }, offline: !isServed, ...options });
  const address = isServed ? file : pathToFileURL(file).href;
  /** @type {string[]} */
  const faults = [];
  page.setDefaultTimeout(120_000);
  page.on('console', (message) => message.type() === 'error' && faults.push(`console: ${message.text()}`));
  page.on('pageerror', (error) => faults.push(`thrown: ${error.message}`));
  page.on('request', (request) => !request.url().startsWith(address) && faults.push(`request: ${request.url()}`));
  if (!webgl) {
    await page.addInitScript(`{
      const original = HTMLCanvasElement.prototype.getContext;
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === '2d' ? original.call(this, kind) : null;
      };
    }`);
  }
  await page.goto(address + hash);
  await page.waitForSelector('body[data-frame]');
  return { page, faults };
}

/** @typedef {import('playwright-core').Page} Page */

/** @type {(page: Page, name: string) => Promise<string>} */
export const reading = async (page, name) => (await page.textContent(`.row[data-name="${name}"] .value`)) ?? '';

/** @type {(page: Page, frame: number) => Promise<unknown>} */
export const shows = (page, frame) => page.waitForSelector(`body[data-frame="${frame}"]`);

/** @type {(page: Page, frame: number) => Promise<void>} */
export async function goTo(page, frame) {
  await page.fill('#frame', String(frame));
  await page.keyboard.press('Enter');
  await shows(page, frame);
}

/** @type {(page: Page, style?: string) => Promise<Buffer>} */
export const picture = (page, style) => page.locator('#view').screenshot({ style });
