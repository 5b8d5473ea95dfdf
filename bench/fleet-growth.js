import { setTimeout as sleep } from 'node:timers/promises';
import { HttpAgent } from './support/http-agent.js';
import { alternate, atMost, describe, expectCount, timeMs } from './support/measure.js';
import { call, startGameplane } from './support/servers.js';

const JOINING_AT_ONCE = 100;
const QUIET_MS = 1500;

export async function run(scope) {
  const { few, many } = await alternate(
    { few: await startFleet(scope, 500), many: await startFleet(scope, 5000) },
    { warmUp: 4, rounds: 9 },
  );
  return {
    title: 'from a request until every agent has confirmed it, by long poll and report',
    rows: { '500 agents': describe(few, 'ms'), '5,000 agents': describe(many, 'ms') },
    checks: [atMost(many.median / few.median, 12, 'x')],
  };
}

/** Returns the function that times one change. */
async function startFleet(scope, size) {
  const url = await startGameplane(scope);
  const join = async (id) => {
    const agent = new HttpAgent(url, id);
    scope.defer(() => agent.close());
    const answer = await agent.report({ ttlSeconds: 3600, features: { Winter: { state: 'Registered' } } });
    // One that breaks off never confirms, which the count below shows.
    agent.follow('Winter', answer).catch(() => undefined);
  };
  for (let first = 0; first < size; first += JOINING_AT_ONCE)
    await Promise.all(Array.from({ length: JOINING_AT_ONCE }, (_, index) => join(`agent-${first + index}`)));

  return async (round) => {
    // Every agent must be back in its long poll.
    await sleep(QUIET_MS);
    return timeMs(async () => {
      const targetState = round % 2 === 0 ? 'Active' : 'Registered';
      await call('PUT', `${url}/v1/features/Winter/target-state`, { targetState });
      const { converged } = JSON.parse(await call('GET', `${url}/v1/features/Winter/rollout?wait=60`));
      expectCount('agents that confirmed', converged, size);
    });
  };
}
