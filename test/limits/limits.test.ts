import { describe, expect, it } from 'vitest';
import { flagOf, LIMITS, type LimitName } from '../../src/server/platform/limits.js';
import { sharedServer, type TestServer } from '../support/server.js';
import { BUNDLES } from './bundles.js';
import type { Case } from './case.js';
import { CONTROL_PLANE, INPUTS } from './control-plane.js';
import { PLAYERS, TRAFFIC, TRANSIT } from './traffic.js';
import { STEPS, WORLDS } from './worlds.js';

const GROUPS = { INPUTS, CONTROL_PLANE, BUNDLES, WORLDS, STEPS, PLAYERS, TRAFFIC, TRANSIT };
/** For each thread. A server that kept what it should refuse would die of it. */
const HEAP_MEGABYTES = 160;
const TIMEOUT_MS = 30_000;

async function goBeyond(server: TestServer, flag: string, each: Case) {
  if ('shed' in each) return each.shed(server, each.limit);
  expect(await each.refused(server, each.limit)).toContain(flag);
}

it('has a case for every limit', () => {
  const covered = Object.values(GROUPS).flatMap(({ cases }) => Object.keys(cases));
  expect(covered.sort()).toEqual(Object.keys(LIMITS).sort());
});

describe.each(Object.entries(GROUPS))('%s', (_name, { files, cases }) => {
  const flagged = Object.entries(cases).map(([name, each]) => [flagOf(name as LimitName), each] as const);
  const server = sharedServer({
    files,
    key: 'root-secret',
    args: flagged.flatMap(([flag, { limit }]) => [flag, String(limit)]),
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MEGABYTES}` },
  });

  it.each(flagged)('%s holds', { timeout: TIMEOUT_MS }, async (flag, each) => {
    await each.within(server, each.limit);
    await goBeyond(server, flag, each);
    expect((await server.get('/readyz')).status).toBe(200);
  });
});
