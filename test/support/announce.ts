import { findChromium, NO_CHROMIUM } from '../../bench/support/chromium.js';
import { findPostgres, NO_POSTGRES } from '../../bench/support/postgres.js';

const NEEDS = [
  {
    find: findChromium,
    lack: NO_CHROMIUM,
    variable: 'REQUIRE_BROWSER',
    tests: "THE CONSOLE'S BROWSER TESTS",
  },
  { find: findPostgres, lack: NO_POSTGRES, variable: 'REQUIRE_POSTGRES', tests: 'THE TESTS ON POSTGRESQL' },
];

/** Vitest's global setup. A run that lacks a program says so after its summary, where it will be read. */
export default function announce(): () => void {
  const unmet = NEEDS.filter(({ find }) => !find());
  for (const { variable, lack } of unmet)
    if (process.env[variable]) throw new Error(`${variable} is set. ${lack}`);
  return () => {
    for (const { lack, tests } of unmet) {
      const rule = '!'.repeat(lack.length);
      console.warn(`\n${rule}\n${tests} WERE SKIPPED.\n${lack}\n${rule}\n`);
    }
  };
}
