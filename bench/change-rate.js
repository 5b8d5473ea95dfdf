import { startSide } from './support/engine-process.js';
import { EtcdClient, etcdVersion, NO_ETCD, startEtcd, targetValue } from './support/etcd.js';
import { httpCallers, rateOf } from './support/http-load.js';
import { alternate, atLeast, beside, describe, expectCount } from './support/measure.js';
import { writeFeatures } from './support/projects.js';
import { call, startGameplane } from './support/servers.js';

const WRITERS = 64;
const ROUND_MS = 1000;

export async function run(scope) {
  const version = etcdVersion();
  if (!version) return { skipped: NO_ETCD };
  const side = (name, url) => startSide(scope, import.meta.url, { name, url });
  const server = await startGameplane(scope, [
    '--project',
    writeFeatures(scope.folder(), WRITERS, { standAlone: true }),
  ]);
  const { etcd, gameplane } = await alternate(
    { etcd: await side('etcd', await startEtcd(scope)), gameplane: await side('gameplane', server) },
    { warmUp: 4, rounds: 9 },
  );
  return {
    title: `durable changes from ${WRITERS} writers, each with a feature or key of its own`,
    rows: { [`etcd ${version}`]: describe(etcd, 'a second'), gameplane: describe(gameplane, 'a second') },
    checks: [
      beside('etcd', 'Durable changes a second', 1, atLeast(gameplane.median / etcd.median, 0.5, 'x')),
    ],
  };
}

const targetOf = (count) => (count % 2 === 1 ? 'Loaded' : 'Active');

export function prepare({ name, url }) {
  return name === 'etcd' ? preparePuts(url) : prepareChanges(url);
}

function preparePuts(url) {
  // etcd's clients share a connection among their calls.
  const client = new EtcdClient(url);
  const writers = Array.from({ length: WRITERS }, (_, index) => {
    let count = 0;
    return () => client.put(`Feature${index}`, targetValue(`Feature${index}`, targetOf((count += 1))));
  });
  return () => rateOf(writers, ROUND_MS);
}

async function prepareChanges(url) {
  let sent = 0;
  const writers = await httpCallers(url, WRITERS, (send, writer, count) => {
    sent += 1;
    return send('PUT', `/v1/features/Feature${writer}/target-state`, { targetState: targetOf(count) });
  });
  return async () => {
    const rate = await rateOf(writers, ROUND_MS);
    const { items } = JSON.parse(await call('GET', `${url}/v1/changes?limit=1`));
    expectCount('stored changes', Number(items[0].id), sent);
    return rate;
  };
}
