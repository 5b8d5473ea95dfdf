import { expect, it } from 'vitest';
import { findPostgres } from '../../bench/support/postgres.js';
import { mirrorWorld } from '../../src/client/index.js';
import { startCluster } from '../support/cluster.js';
import { ownPostgres } from '../support/postgres.js';
import { collect, sdkFor } from '../support/sdk.js';
import { until } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';

it.skipIf(!findPostgres()).each(['SIGKILL', 'SIGTERM'] as const)(
  'a mirror, a subscription and writes carry on when %s takes their world to another process',
  async (signal) => {
    const cluster = await startCluster(2, { db: (await ownPostgres()).url, files: gameFiles() });
    const [owner, heir] = cluster.servers;
    await (await createWorld(owner, 'match')).spawn('before');
    const client = sdkFor(heir);
    const mirror = await mirrorWorld(client, 'match');
    const subscription = client.subscribe({ stream: 'worlds/match' });
    const { items } = collect(subscription);
    await subscription.ready;
    const spawn = (id: string) => client.commands('match', [{ type: 'spawnActor', id, class: 'Hero' }]);

    void owner.program.signal(signal);
    const [results] = await Promise.all([
      spawn('socket'),
      client.spawnActor({ world: 'match', id: 'http', class: 'Hero' }),
    ]);
    await until(() => items.some(({ type, afterGap }) => type === 'snapshot' && afterGap));
    await spawn('after');

    expect(results).toMatchObject([{ ok: true }]);
    await until(() => mirror.actors.has('after') && items.at(-1).data?.actor === 'after');
    expect([...mirror.actors.keys()].sort()).toEqual(['after', 'before', 'http', 'socket']);
  },
);
