import { setTimeout as sleep } from 'node:timers/promises';
import { startCluster } from './support/cluster.js';
import { openConnection } from './support/http-load.js';
import { alternate, atMost, describe } from './support/measure.js';
import { findPostgres, NO_POSTGRES } from './support/postgres.js';
import { Arrivals, subscribe } from './support/subscriber.js';

const SUBSCRIBERS = 500;
/** The leader's steps are then stored and heard, and do not fall into the next sample. */
const QUIET_MS = 100;

export async function run(scope) {
  if (!findPostgres()) return { skipped: NO_POSTGRES };
  const { add } = await startCluster(scope);
  // Neither writer leads, so the two sides differ only in where the subscribers are.
  await add();
  const [near, far] = [await add(), await add()];

  const arrivals = new Arrivals(SUBSCRIBERS);
  const subscription = { stream: 'control', types: ['feature.target-changed'] };
  for (let index = 0; index < SUBSCRIBERS; index += 1) {
    const socket = await subscribe(near.url, subscription, (events) =>
      events.forEach(({ data }) => arrivals.hear(index, data.to)),
    );
    scope.defer(() => socket.terminate());
  }

  let changes = 0;
  const writerOn = async ({ url }) => {
    const { send, close } = await openConnection(url);
    scope.defer(close);
    return async () => {
      const targetState = (changes += 1) % 2 === 1 ? 'Active' : 'Registered';
      const ms = await arrivals.timeMs(targetState, () =>
        send('PUT', '/v1/features/Winter/target-state', { targetState }),
      );
      await sleep(QUIET_MS);
      return ms;
    };
  };
  const { same, other } = await alternate(
    { same: await writerOn(near), other: await writerOn(far) },
    { warmUp: 40, rounds: 200 },
  );
  return {
    title: `from a change on PostgreSQL to the last of ${SUBSCRIBERS} subscribers`,
    rows: { 'same process': describe(same, 'ms'), 'another process': describe(other, 'ms') },
    checks: [atMost(other.median / same.median, 2, 'x')],
  };
}
