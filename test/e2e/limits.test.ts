import { expect, it } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { plugins } from '../support/probe.js';
import { sharedServer } from '../support/server.js';

const CROWD = Array.from({ length: 20 }, (_, index) => `Crowd${index}`);
const server = sharedServer({
  env: {
    GAMEPLANE_MAX_BODY_BYTES: '1000',
    GAMEPLANE_MAX_JSON_DEPTH: '5',
    GAMEPLANE_MAX_FILE_BYTES: '500',
    GAMEPLANE_MAX_YAML_ALIASES: '2',
    GAMEPLANE_MAX_PAUSERS: '2',
    GAMEPLANE_MAX_QUEUED_BYTES: '2000',
    GAMEPLANE_MAX_QUEUED_WRITES: '2',
    GAMEPLANE_MAX_HISTORY_BYTES: '5000',
    // An empty variable, as a compose file leaves it, counts as not set.
    GAMEPLANE_MAX_HISTORY_EVENTS: '',
    GAMEPLANE_LOG_LEVEL: '',
  },
  files: plugins({
    Door: {},
    Large: { data: `# ${'x'.repeat(500)}` },
    Aliased: { data: 'tags: [&a A, *a, *a, *a, *a]' },
    ...Object.fromEntries(CROWD.map((name) => [name, {}])),
  }),
});
const nested = (depth) => JSON.parse('{"a":'.repeat(depth) + '1' + '}'.repeat(depth));

it('takes a body up to its limit, and no more', async () => {
  expect((await server.put('/v1/policy', '{}'.padEnd(1000))).status).toBe(200);
  expectProblem(await server.put('/v1/policy', '{}'.padEnd(1001)), 'too_large', '--max-body-bytes');
});

it('closes a socket whose message is over the same limit', async () => {
  const socket = await server.connect();
  socket.raw.emit('subscribe', { stream: 'x'.repeat(1000) });
  expect(await socket.closed()).toMatch(/transport/);
});

it('refuses JSON that is too deep, in a body and on a socket', async () => {
  expectProblem(await server.put('/v1/policy', nested(5)), 'invalid_request', 'Unknown field');
  expectProblem(await server.put('/v1/policy', nested(6)), 'invalid_request', '--max-json-depth');
  const { error } = await (await server.connect()).ask('subscribe', nested(6));
  expect(error.detail).toContain('--max-json-depth');
});

it('fails the one feature whose file is too large or has too many aliases', async () => {
  expectProblem(await server.post('/v1/features/Large/register'), 'transition_failed', /limit/);
  expectProblem(await server.post('/v1/features/Aliased/register'), 'transition_failed', /alias/i);
});

it('refuses one pauser too many, but lets one be replaced', async () => {
  for (const tag of ['a', 'b', 'b'])
    expect((await server.put(`/v1/features/Door/pausers/${tag}`)).status).toBe(200);
  expectProblem(await server.put('/v1/features/Door/pausers/c'), 'too_large', '--max-pausers');
});

it('refuses a snapshot that is too large to queue', async () => {
  const { error } = await (await server.connect()).subscribe({ mode: 'CurrentAndFuture' });
  expect(error).toMatchObject({ code: 'too_large', detail: expect.stringContaining('--max-queued-bytes') });
});

it('trims history to its size in bytes', async () => {
  const events = await server.events();
  expect(events[0].seq).toBeGreaterThan(1);
  expect(JSON.stringify(events).length).toBeLessThanOrEqual(5000);
});

it('refuses a write for a full queue only when it has stored nothing, and never a read', async () => {
  for (const targetState of ['Active', 'Installed', 'Loaded']) {
    const before = await Promise.all(CROWD.map((name) => server.feature(name)));
    const calls = CROWD.map(async (name, index) => {
      const replies = [
        await server.put(`/v1/features/${name}/target-state`, { targetState }),
        await server.get('/v1/features'),
      ];
      const [write, read] = replies.map(({ status }) => status);
      const stored = (await server.feature(name)).targetState;
      const isRight = write === 429 ? stored === before[index].targetState : stored === targetState;
      return { read, isRight };
    });
    expect(await Promise.all(calls)).toEqual(CROWD.map(() => ({ read: 200, isRight: true })));
  }
});
