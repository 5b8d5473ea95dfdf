import { describe, expect, it } from 'vitest';
import { collect, proxyFor, sdkFor } from '../support/sdk.js';
import { sharedServer, startServer, until } from '../support/server.js';

const STORM = { delayMs: 1, jitterMs: 6, cutChance: 0.04 };
const range = (length: number) => Array.from({ length }, (_, index) => index);
const steady = sharedServer();

describe.each([1, 2, 3])('through a proxy that delays, jitters and cuts, with seed %i', (seed) => {
  it('each write is applied once and each event heard once, across a crash of the server', async () => {
    const server = await startServer();
    const proxy = await proxyFor(server, { seed, ...STORM });
    const client = sdkFor(proxy);
    const subscription = client.subscribe({ stream: 'control', maxQueuedEvents: 5 });
    await subscription.ready;
    const start = subscription.cursor;
    const heard = collect(subscription);
    await client.createWorld({ id: 'w', clock: 'Manual', durable: true });

    let restart;
    for (const turn of range(24)) {
      if (turn === 8 + seed) restart = server.restart();
      const spawn = { type: 'spawnActor', class: 'Actor' } as const;
      await Promise.all([
        client.setTargetState({
          name: 'Shop',
          targetState: turn % 2 ? 'Loaded' : 'Active',
          reason: `${turn}`,
        }),
        client.stepWorld({ world: 'w', seconds: 1 }),
        client.commands('w', [spawn]),
      ]);
    }
    await restart;

    const changes = await client.all('listChanges', { limit: 7 });
    expect(changes.map(({ reason }) => Number(reason)).reverse()).toEqual(range(24));
    expect(await client.getWorld({ world: 'w' })).toMatchObject({ time: 24 });
    expect(await client.all('listActors', { world: 'w' })).toHaveLength(24);
    const stored = await server.events(start);
    await until(() => heard.items.length >= stored.length);
    expect(heard.items).toEqual(stored);
    expect(proxy.cuts).toBeGreaterThan(5);
  });

  it('commands that are sent without waiting arrive once each, in order', async () => {
    const world = `ordered-${seed}`;
    const proxy = await proxyFor(steady, { seed, ...STORM });
    const client = sdkFor(proxy);
    await client.createWorld({ id: world, clock: 'Manual' });
    const subscription = client.subscribe({ stream: `worlds/${world}`, types: ['actor.spawned'] });
    await subscription.ready;
    const heard = collect(subscription);

    const ids = range(40).map((index) => `a${index}`);
    const sent = [];
    for (const [index, id] of ids.entries()) {
      sent.push(client.commands(world, [{ type: 'spawnActor', class: 'Actor', id }]));
      if (index % 10 === 4) await sent.at(-3).then(() => proxy.cutAll());
    }

    expect((await Promise.all(sent)).flat().filter(({ ok }) => !ok)).toEqual([]);
    await until(() => heard.items.length >= ids.length);
    expect(heard.items.map(({ data }) => data.actor)).toEqual(ids);
  });
});
