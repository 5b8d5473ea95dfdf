import { setTimeout as sleep } from 'node:timers/promises';
import { startSide } from './support/engine-process.js';
import { EtcdClient, etcdVersion, NO_ETCD, startEtcd, targetValue } from './support/etcd.js';
import { openConnection } from './support/http-load.js';
import { alternate, atMost, beside, describe, labelled } from './support/measure.js';
import { startGameplane } from './support/servers.js';
import { Arrivals, subscribe } from './support/subscriber.js';

const SUBSCRIBERS = 500;
const QUIET_MS = 30;

export async function run(scope) {
  const version = etcdVersion();
  if (!version) return { skipped: NO_ETCD };
  const side = (name, url) => startSide(scope, import.meta.url, { name, url });
  const { etcd, gameplane } = await alternate(
    {
      etcd: await side('etcd', await startEtcd(scope)),
      gameplane: await side('gameplane', await startGameplane(scope)),
    },
    { warmUp: 50, rounds: 401 },
  );
  const show = (summary) => `${describe(summary, 'ms')}, p99 ${summary.p99.toFixed(1)}`;
  const check = (label, ratio) =>
    beside('etcd', `A change to 500 subscribers, ${label}`, 0.5, labelled(label, atMost(ratio, 1, 'x')));
  return {
    title: `from a durable change to the last of ${SUBSCRIBERS} subscribers`,
    rows: { [`etcd ${version}`]: show(etcd), gameplane: show(gameplane) },
    checks: [check('p50', gameplane.median / etcd.median), check('p99', gameplane.p99 / etcd.p99)],
  };
}

/** Each makes subscribers that call `hear` with a new target, and gives the function that sets one. */
const SIDES = {
  async etcd(url, hear) {
    for (let index = 0; index < SUBSCRIBERS; index += 1)
      await new EtcdClient(url).watch('Winter', (value) => hear(index, JSON.parse(value).to));
    const writer = new EtcdClient(url);
    return (targetState) => writer.put('Winter', targetValue('Winter', targetState));
  },
  async gameplane(url, hear) {
    const subscription = { stream: 'control', types: ['feature.target-changed'] };
    for (let index = 0; index < SUBSCRIBERS; index += 1)
      await subscribe(url, subscription, (events) => events.forEach(({ data }) => hear(index, data.to)));
    const { send } = await openConnection(url);
    return (targetState) => send('PUT', '/v1/features/Winter/target-state', { targetState });
  },
};

export async function prepare({ name, url }) {
  const arrivals = new Arrivals(SUBSCRIBERS);
  const setTarget = await SIDES[name](url, (subscriber, value) => arrivals.hear(subscriber, value));
  return async (round) => {
    const targetState = round % 2 === 0 ? 'Active' : 'Registered';
    const ms = await arrivals.timeMs(targetState, () => setTarget(targetState));
    await sleep(QUIET_MS);
    return ms;
  };
}
