import { describe, expect, it } from 'vitest';
import { collect, proxyFor, sdkFor } from '../support/sdk.js';
import { sharedServer, startServer, until } from '../support/server.js';

describe('subscriptions', () => {
  const server = sharedServer({ args: ['--max-history-events', '50', '--max-body-bytes', '20000'] });
  const spawn = (world: string, ...ids: string[]) =>
    server.post(`/v1/worlds/${world}/commands`, {
      commands: ids.map((id) => ({ type: 'spawnActor', class: 'Actor', id })),
    });
  const many = (count: number) => Array.from({ length: count }, (_, index) => `a${index}`);

  async function watch(id: string, options = {}) {
    await server.post('/v1/worlds', { id, clock: 'Manual' });
    const proxy = await proxyFor(server);
    const client = sdkFor(proxy);
    const subscription = client.subscribe({ stream: `worlds/${id}`, ...options });
    await subscription.ready;
    return { proxy, client, subscription };
  }

  it('to one stream each keep their own filter', async () => {
    const { client, subscription } = await watch('shared', { actors: ['a'], mode: 'CurrentAndFuture' });
    const other = client.subscribe({ stream: 'worlds/shared', actors: ['b'] });
    await other.ready;
    const [first, second] = [collect(subscription), collect(other)];

    await spawn('shared', 'a', 'b');

    await until(() => first.items.length === 2 && second.items.length === 1);
    expect(first.items).toMatchObject([{ type: 'snapshot', afterGap: false }, { data: { actor: 'a' } }]);
    expect(second.items).toMatchObject([{ data: { actor: 'b' } }]);
  });

  it('hear nothing of one that they replace', async () => {
    const { proxy, client, subscription } = await watch('replaced');
    await client.commands('replaced', []);
    proxy.weather = { delayMs: 200 };
    await spawn('replaced', 'a');

    subscription.close();
    const next = client.subscribe({ stream: 'worlds/replaced' });
    await next.ready;
    await spawn('replaced', 'b');

    expect((await next[Symbol.asyncIterator]().next()).value).toMatchObject({ data: { actor: 'b' } });
  });

  it('stop receiving while their reader lags, and take a snapshot if the history has moved on', async () => {
    const { client, subscription } = await watch('slow', { maxQueuedEvents: 2 });
    await spawn('slow', 'x', 'y');
    // The first answer follows those events, and the second follows the pause that they cause.
    await client.commands('slow', []);
    await client.commands('slow', []);
    await spawn('slow', ...many(60));

    const { items } = collect(subscription);
    await until(() => items.length === 3);
    await spawn('slow', 'z');

    await until(() => items.length === 4);
    expect(items).toMatchObject([
      { data: { actor: 'x' } },
      { data: { actor: 'y' } },
      { type: 'snapshot', afterGap: true, snapshot: { world: { actorCount: 62 } } },
      { data: { actor: 'z' } },
    ]);
  });

  it('give what came before the end of their world, and then the reason', async () => {
    const { client, subscription } = await watch('ending');
    await spawn('ending', 'a');
    await server.delete('/v1/worlds/ending');
    await until(() => client.connection.state === 'idle');

    const { items, ended } = collect(subscription);

    expect(await ended).toMatchObject({ code: 'not_found' });
    expect(items).toHaveLength(1);
    await expect(client.subscribe({ stream: 'worlds/ending' }).ready).rejects.toMatchObject({ status: 404 });
  });

  it('show the state of the connection, and end quietly on an abort or a close', async () => {
    const stop = new AbortController();
    const proxy = await proxyFor(server);
    const client = sdkFor(proxy);
    const states: string[] = [];
    client.connection.listen((state) => states.push(state));
    const aborted = collect(client.subscribe({ stream: 'control', signal: stop.signal }));
    await until(() => states.length === 2);

    proxy.cutAll();
    await until(() => states.length === 4);
    stop.abort();
    const closed = collect(client.subscribe({ stream: 'control' }));
    const unanswered = client.commands('none', []);
    client.close();

    await expect(unanswered).rejects.toThrow('closed');
    expect(await Promise.all([aborted.ended, closed.ended])).toEqual([undefined, undefined]);
    expect(states.join(' ')).toBe('connecting connected reconnecting connected idle connecting closed');
  });

  it('are not disturbed by a command that cannot be sent', async () => {
    const { client } = await watch('picky');
    const states: string[] = [];
    client.connection.listen((state) => states.push(state));
    const send = (id) => client.commands('picky', [{ type: 'spawnActor', class: 'Actor', id }]);

    await expect(send('é'.repeat(10_000))).rejects.toMatchObject({ code: 'too_large' });
    await expect(send(1n)).rejects.toThrow(TypeError);

    expect(await send('x'.repeat(19_000))).toMatchObject([{ error: { code: 'invalid_request' } }]);
    expect(states).toEqual([]);
  });

  it('leave commands to fail at their time limit while the server is away', async () => {
    const proxy = await proxyFor(server);
    await proxy.close();

    await expect(
      sdkFor(proxy).commands('w', [], { timeoutMs: 50, idempotencyKey: 'k' }),
    ).rejects.toMatchObject({
      name: 'ConnectionError',
      idempotencyKey: 'k',
    });
  });
});

it('a world that is loaded again gives a snapshot, and a deleted key ends it all', async () => {
  const server = await startServer({ key: 'secret' });
  const { id, key } = (await server.post('/v1/keys', { name: 'game', role: 'server' })).body;
  const client = sdkFor(await proxyFor(server), { key });
  await client.createWorld({ id: 'w', clock: 'Manual', durable: true });
  const subscription = client.subscribe({ stream: 'worlds/w' });
  await subscription.ready;
  const { items, ended } = collect(subscription);

  await server.stop();
  await server.start();
  await until(() => items.length > 0);
  await server.delete(`/v1/keys/${id}`);

  expect(items).toMatchObject([{ type: 'snapshot', afterGap: true }]);
  expect(await ended).toMatchObject({ code: 'unauthenticated' });
  expect(client.connection).toMatchObject({ state: 'refused', error: { status: 401 } });
  await expect(client.commands('w', [])).rejects.toMatchObject({ code: 'unauthenticated' });
});
