import { describe, expect, it } from 'vitest';
import { expectNoGap, expectProblem } from '../support/expectations.js';
import { sharedServer, until } from '../support/server.js';

const HISTORY = 40;
const server = sharedServer({
  files: {},
  args: ['--max-history-events', String(HISTORY), '--max-queued-bytes', '100000'],
});

// Each makes an event of half a megabyte, so that a few fill the system's own socket buffers.
const LARGE_POLICY = JSON.stringify({
  rules: Array.from({ length: 500 }, () => ({ match: 'Nothing', allow: true, reason: 'x'.repeat(1000) })),
});

async function publish(count, policy = LARGE_POLICY) {
  for (let index = 0; index < count; index += 1) await server.put('/v1/policy', policy);
}

async function stalledSocket() {
  const socket = await server.connect();
  await socket.subscribe();
  const { ws } = socket.raw.io.engine.transport as never as { ws: { pause(): void; resume(): void } };
  ws.pause();
  return { socket, resume: () => ws.resume() };
}

describe('a subscriber that stops reading', () => {
  it('holds no one up, and is caught up from history when it reads again', async () => {
    const healthy = await server.connect();
    const { cursor } = await healthy.subscribe();
    const { socket, resume } = await stalledSocket();
    const source = await server.listen(`/v1/events?after=${cursor}`);
    source.response.pause();

    await publish(HISTORY - 10);
    await until(() => healthy.events.length === HISTORY - 10);
    resume();
    source.response.resume();
    await publish(1, '{}');
    for (const receiver of [socket, source]) {
      await until(() => receiver.events.length >= HISTORY - 9);
      expectNoGap(receiver.events, healthy.events[0].seq);
    }
  });

  it('is cut off once history has moved past it, and its cursor is refused', async () => {
    const after = await server.cursor();
    const { socket, resume } = await stalledSocket();
    const source = await server.listen(`/v1/events?after=${after}`);
    source.response.pause();

    await publish(30);
    await publish(HISTORY + 1, '{}');
    expect((await server.get('/metrics')).text).toContain('gameplane_subscribers_cut_off_total 1\n');
    resume();
    source.response.resume();
    await Promise.all([socket.closed(), source.closed()]);

    expectNoGap(socket.events);
    const again = await server.connect();
    const { error } = await again.subscribe({ after: socket.batches.at(-1).cursor });
    expect(error.code).toBe('cursor_expired');
    expectProblem(await server.get(`/v1/events?after=${source.frames.at(-1).id}`), 'cursor_expired');
  });
});

describe('history', () => {
  it('keeps the newest events and expires the cursors before them', async () => {
    const after = await server.cursor();
    await publish(HISTORY, '{}');
    expect(await server.events(after)).toHaveLength(HISTORY);
    await publish(1, '{}');
    expectProblem(await server.get(`/v1/events?after=${after}`), 'cursor_expired', 'snapshot');
    expect(await server.events()).toHaveLength(HISTORY);
  });
});
