import axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { afterAll, describe, expect, onTestFinished } from 'vitest';
import type { TestServer } from '../support/server.js';
import { PATIENCE_MS } from '../support/until.js';
import { findChromium } from '../../bench/support/chromium.js';

export interface TabOptions extends BrowserContextOptions {
  /** Signs in with it. The server's own by default; null leaves the prompt up. */
  readonly key?: string | null;
  /** Chromium logs each refused request as an error. These are the ones that the test means to cause. */
  readonly expectedErrors?: RegExp;
}

/** Opens the console at an address such as `features/Winter`. Any other console error then fails the test. */
export type Open = (server: TestServer, address: string, options?: TabOptions) => Promise<Page>;

/** What Chromium logs while the server is away. */
export const CONNECTION_ERRORS = /net::ERR_|WebSocket connection to .* failed|status of 503/;

/** Text that would show itself if it were ever taken for markup. */
export const MARKUP = '<img src=x onerror=alert(1)><b>&amp;</b>';

/** A `describe` whose tests share one Chromium, and are skipped where there is none. */
export function describeInBrowser(name: string, define: (open: Open) => void): void {
  const executablePath = findChromium();
  describe.skipIf(!executablePath)(`${name}, in Chromium`, () => {
    let launched: Promise<Browser> | undefined;
    afterAll(async () => (await launched)?.close());
    define(async (...args) => openTab(await (launched ??= chromium.launch({ executablePath })), ...args));
  });
}

async function openTab(
  browser: Browser,
  server: TestServer,
  address: string,
  { key = server.key, expectedErrors, ...options }: TabOptions = {},
): Promise<Page> {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    locale: 'en-GB',
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  // A tab starts on a blank page, which has no storage.
  const signIn = `if (location.host) sessionStorage.setItem('gameplane.key', ${JSON.stringify(key)})`;
  if (key) await context.addInitScript(signIn);
  const errors: string[] = [];
  context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  context.on('weberror', (thrown) => errors.push(String(thrown.error().stack)));
  onTestFinished(async () => {
    await context.close();
    expect(errors.filter((error) => !expectedErrors?.test(error))).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(`${server.url}/#/${address}`);
  return page;
}

/** Waits until the element's text holds this. */
export async function expectText(element: Locator, text: string | RegExp): Promise<void> {
  await expect
    .poll(async () => (await element.allInnerTexts()).join('\n'), { timeout: PATIENCE_MS })
    .toMatch(text);
}

/** Fails on what axe rates serious or critical, and on a page that is wider than its window. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([]);
  const overflow =
    "Math.max(...[...document.querySelectorAll('html, main')].map((box) => box.scrollWidth - box.clientWidth))";
  expect(await page.evaluate(overflow)).toBe(0);
}

/** Kills the server, runs `meanwhile`, and starts it again where the open tabs will look for it. */
export async function restartInPlace(server: TestServer, meanwhile?: () => Promise<unknown>): Promise<void> {
  const { port } = new URL(server.url);
  await server.kill();
  await meanwhile?.();
  await server.start({ args: ['--port', port] });
}
