import { expect, it } from 'vitest';
import { expectNoGap } from '../support/expectations.js';
import { plugins } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';
import { createWorld, gameFiles, spawns } from '../support/worlds.js';

const SUBSCRIBERS = 1000;

const server = sharedServer({
  files: { ...gameFiles(), ...plugins({ Door: {} }) },
  args: ['--max-queued-bytes', '1000000'],
});

it('cuts off a socket that goes on asking for snapshots and never reads one', async () => {
  const world = await createWorld(server, 'large', { durable: false });
  await world.batch(spawns(1000));
  const socket = await server.connect();
  await socket.subscribe();
  const subscribed = async () =>
    /^gameplane_subscribed_sockets (\d+)$/m.exec((await server.get('/metrics')).text)?.[1];
  expect(await subscribed()).toBe('1');
  (socket.raw.io.engine.transport as never as { ws: { pause(): void } }).ws.pause();
  for (let count = 0; count < 200; count += 1)
    socket.raw.emit('subscribe', { stream: world.stream, mode: 'CurrentAndFuture' }, () => undefined);
  await until(async () => (await subscribed()) === '0');
  expect((await server.get('/metrics')).status).toBe(200);
});

it('refuses a socket that asks for snapshots faster than they are made, and goes on serving it', async () => {
  const [world, socket] = [await createWorld(server, 'small', { durable: false }), await server.connect()];
  const ask = () => socket.ask('subscribe', { stream: world.stream, mode: 'CurrentAndFuture' });
  const replies = await Promise.all(Array.from({ length: 3000 }, ask));
  expect(new Set(replies.map(({ error }) => error?.code))).toEqual(new Set([undefined, 'rate_limited']));
  expect(await ask()).toMatchObject({ ok: true });
  socket.raw.disconnect();
});

it('takes 1,000 subscribers back at once after a kill, each with all that it missed, while writes go on', async () => {
  const after = await server.cursor();
  await server.post('/v1/features/Door/activate');
  await server.restart();

  const comeBack = async (index) => {
    if (index % 4 === 0) return server.listen(`/v1/events?after=${after}`);
    const socket = await server.connect({ timeout: 100_000 });
    expect((await socket.raw.emitWithAck('subscribe', { stream: 'control', after })).ok).toBe(true);
    return socket;
  };
  const returning = Array.from({ length: SUBSCRIBERS }, (_, index) => comeBack(index));
  for (const share of [0, 0.25, 0.5, 0.75]) {
    await returning[share * SUBSCRIBERS];
    expect((await server.put('/v1/policy', {})).status).toBe(200);
  }
  const subscribers = await Promise.all(returning);
  const missed = await server.events(after);
  expectNoGap(missed);
  await until(() => subscribers.every(({ events }) => events.length >= missed.length));
  const distinct = new Set(subscribers.map(({ events }) => JSON.stringify(events)));
  expect([...distinct].map((text) => JSON.parse(text))).toEqual([missed]);
}, 120_000);
