import { describe, expect, it } from 'vitest';
import { expectNoGap, expectProblem } from '../support/expectations.js';
import { plugins } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';

const server = sharedServer({ files: plugins({ Red: {}, Green: { activates: ['Red'] }, Blue: {} }) });

async function toggle(name) {
  await server.post(`/v1/features/${name}/activate`);
  await server.post(`/v1/features/${name}/unload`);
}

const hasAll = (receiver, expected) => receiver.receives(({ seq }) => seq === expected.at(-1).seq);

describe('a socket', () => {
  it('gets what follows its subscription, in order, as the stored stream has it', async () => {
    const socket = await server.connect();
    const { cursor, snapshot } = await socket.subscribe();
    await toggle('Green');
    const stored = await server.events(cursor);
    await hasAll(socket, stored);
    expectNoGap(stored);
    expect([socket.events, snapshot]).toEqual([stored, undefined]);
    expect(socket.batches.at(-1)).toMatchObject({ stream: 'control', cursor: await server.cursor() });
  });

  it('resumes from a cursor, with the acknowledgement ahead of the first batch', async () => {
    const after = await server.cursor();
    await toggle('Blue');
    const socket = await server.connect();
    const batchesAtAcknowledgement = await new Promise((resolve) =>
      socket.raw.emit('subscribe', { stream: 'control', after }, () => resolve(socket.batches.length)),
    );
    await toggle('Blue');
    const stored = await server.events(after);
    await hasAll(socket, stored);
    expect([batchesAtAcknowledgement, socket.events]).toEqual([0, stored]);
  });

  it('filters by type and feature, and a new subscription replaces the old', async () => {
    const socket = await server.connect();
    await socket.subscribe();
    await socket.subscribe({ types: ['observer.un*', 'feature.target-changed'], features: ['blue'] });
    await toggle('Red');
    await toggle('Blue');
    await socket.receives(({ type }) => type === 'observer.unregistering');
    expect(socket.events.map(({ type, data }) => `${data.feature} ${type}`)).toEqual([
      'Blue feature.target-changed',
      'Blue feature.target-changed',
      'Blue observer.unloading',
      'Blue observer.unregistering',
    ]);
  });

  it('gets nothing once it has unsubscribed', async () => {
    const socket = await server.connect();
    await socket.subscribe();
    expect(await socket.ask('unsubscribe', { stream: 'control' })).toEqual({ ok: true });
    await toggle('Blue');
    // Anything that had been sent would arrive ahead of this acknowledgement.
    await socket.ask('unsubscribe', { stream: 'control' });
    expect(socket.events).toEqual([]);
  });

  it('works by polling too', async () => {
    const socket = await server.connect({ transports: ['polling'] });
    const { cursor } = await socket.subscribe();
    await toggle('Blue');
    const stored = await server.events(cursor);
    await hasAll(socket, stored);
    expect(socket.events).toEqual(stored);
  });

  it.each([
    ['no payload', 'subscribe', [], 'invalid_request'],
    ['a payload that is text', 'subscribe', ['control'], 'invalid_request'],
    ['a payload that is bytes', 'subscribe', [Buffer.from('control')], 'invalid_request'],
    ['an unknown field', 'subscribe', [{ stream: 'control', typs: [] }], 'invalid_request'],
    ['two payloads', 'unsubscribe', [{ stream: 'control' }, 2], 'invalid_request'],
    ['an unknown stream', 'subscribe', [{ stream: 'contrl' }], 'not_found'],
    ['a malformed cursor', 'subscribe', [{ stream: 'control', after: '?' }], 'cursor_expired'],
    ['an unknown message', 'constructor', [{}], 'invalid_request'],
  ])('has %s refused, and keeps its subscription', async (_, message, payload, code) => {
    const socket = await server.connect();
    await socket.subscribe();
    expect(await socket.ask(message, ...payload)).toMatchObject({ ok: false, error: { code } });
    await server.put('/v1/policy', {});
    await socket.receives(({ type }) => type === 'policy.changed');
  });
});

describe('a snapshot', () => {
  it('is exact at its cursor while others write, on a socket and over HTTP', async () => {
    const socket = await server.connect();
    const start = await socket.subscribe({ mode: 'currentandfuture' });
    const writers = { areDone: false };
    const writing = Promise.all(
      ['Green', 'Blue'].map(async (name) => {
        for (let round = 0; round < 8; round += 1) await toggle(name);
      }),
    ).finally(() => (writers.areDone = true));
    const views = [];
    while (!writers.areDone) {
      const { cursor, snapshot } = await socket.subscribe({ mode: 'CurrentAndFuture' });
      views.push({ cursor, items: snapshot.features }, await server.read('/v1/features'));
    }
    await writing;

    const all = await server.events(start.cursor);
    const summary = (features) =>
      features.map(({ name, state, targetState }) => ({ name, state, targetState }));
    expect(new Set(views.map(({ cursor }) => cursor)).size).toBeGreaterThan(2);
    for (const { cursor, items } of views) {
      const [next] = (await server.read(`/v1/events?after=${cursor}&limit=1`)).events;
      const replayed = summary(start.snapshot.features);
      for (const { type, data } of all.filter(({ seq }) => !next || seq < next.seq)) {
        const feature = replayed.find(({ name }) => name === data.feature);
        if (type === 'feature.state-changed') feature.state = data.to;
        if (type === 'feature.target-changed') feature.targetState = data.to;
      }
      expect(summary(items)).toEqual(replayed);
    }
  });
});

describe('a long poll', () => {
  it('starts at the oldest event and pages by its cursor', async () => {
    const first = await server.read('/v1/events?stream=control&limit=3');
    const second = await server.read(`/v1/events?limit=3&after=${first.cursor}`);
    expect([...first.events, ...second.events].map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6]);
  });

  it('is ended only by an event that matches', async () => {
    const polling = server.read(`/v1/events?after=${await server.cursor()}&types=policy.changed&wait=25`);
    await toggle('Blue');
    await server.put('/v1/policy', {});
    expect((await polling).events).toMatchObject([{ type: 'policy.changed' }]);
  });

  it('moves its cursor past events that do not match', async () => {
    const after = await server.cursor();
    await toggle('Blue');
    expect(await server.read(`/v1/events?after=${after}&types=policy.*&wait=0.02`)).toEqual({
      events: [],
      cursor: await server.cursor(),
    });
  });

  it('refuses a malformed, foreign or future cursor, and too long a wait', async () => {
    const [epoch, seq] = (await server.cursor()).split('.');
    for (const after of ['', 'nonsense', `other.${seq}`, `${epoch}.${Number(seq) + 1}`, `${epoch}.-1`])
      expectProblem(await server.get(`/v1/events?after=${after}`), 'cursor_expired');
    expectProblem(await server.get('/v1/events?wait=26'), 'invalid_request', '25');
  });
});

describe('server-sent events', () => {
  it('come one to a frame, from history and then live', async () => {
    const after = await server.cursor();
    await toggle('Blue');
    const source = await server.listen(`/v1/events?after=${after}`);
    await toggle('Red');
    const stored = await server.events(after);
    await hasAll(source, stored);
    expect(source.response.headers['content-type']).toBe('text/event-stream');
    expect(source.events).toEqual(stored);
  });

  it('resume from Last-Event-ID, whatever `after` says', async () => {
    const first = await server.listen();
    await until(() => first.frames.length > 4);
    const path = `/v1/events?after=${await server.cursor()}`;
    const second = await server.listen(path, { 'last-event-id': first.frames[3].id });
    expect(await until(() => second.frames[0])).toEqual(first.frames[4]);
  });

  it('are refused with a problem when the cursor is no good', async () => {
    const headers = { accept: 'text/event-stream', 'last-event-id': 'other.1' };
    expectProblem(await server.get('/v1/events', headers), 'cursor_expired');
  });
});
