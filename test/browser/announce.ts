import { findChromium, NO_CHROMIUM } from '../../bench/support/chromium.js';

/** Vitest's global setup. A run with no browser says so after its summary, where it will be read. */
export default function announce(): (() => void) | undefined {
  if (findChromium()) return undefined;
  if (process.env.REQUIRE_BROWSER) throw new Error(`REQUIRE_BROWSER is set. ${NO_CHROMIUM}`);
  const rule = '!'.repeat(NO_CHROMIUM.length);
  return () =>
    console.warn(`\n${rule}\nTHE CONSOLE'S BROWSER TESTS WERE SKIPPED.\n${NO_CHROMIUM}\n${rule}\n`);
}
