import { describe, expect, it } from 'vitest';
import { expectProblem, statesOf } from '../support/expectations.js';
import { expectToBecome, inSeconds, send, trailOf } from '../support/fleet.js';
import { plugins } from '../support/probe.js';
import { sharedServer, startServer, until } from '../support/server.js';

const filesFor = (...names) => plugins(Object.fromEntries(names.map((name) => [name, { at: 'Registered' }])));
const HOUR = 3600;

describe('a schedule', () => {
  const server = sharedServer({
    files: filesFor('Weekend', 'Moved', 'Shared', 'Killed', 'Friend', 'Nightly', 'Over'),
  });
  const create = (id, feature, fields) =>
    send(server, 'POST', '/v1/schedules', { id, targets: { [feature]: 'Active' }, ...fields });
  const edit = (id, fields) => send(server, 'PATCH', `/v1/schedules/${id}`, fields);
  const reaches = (id, status) => expectToBecome(server, `/v1/schedules/${id}`, { status });
  const close = (id) => edit(id, { until: inSeconds(0) }).then(() => reaches(id, 'Done'));

  it('preloads, starts and goes back, each once whatever is edited or restarted', async () => {
    await create('w', 'weekend', {
      at: inSeconds(8),
      durationSeconds: HOUR,
      preloadSeconds: HOUR,
      scope: { percent: 50 },
    });
    await server.reaches('Weekend', 'Loaded');
    await edit('w', { reason: 'renamed' });
    await reaches('w', 'Running');
    expect((await server.feature('Weekend')).scope).toEqual({ percent: 50 });
    await server.restart();
    await edit('w', { durationSeconds: 2 * HOUR });
    await close('w');
    expect(await edit('w', { durationSeconds: HOUR })).toMatchObject({
      status: 'Done',
      nextAt: null,
      until: null,
    });

    expect(await trailOf(server, 'Weekend')).toEqual(
      ['Loaded', 'Active', 'Registered'].map((state) => `schedule:w ${state}`),
    );
  });

  it('takes its preload back when its start is moved away', async () => {
    await create('m', 'Moved', { at: inSeconds(HOUR), preloadSeconds: 2 * HOUR });
    await server.reaches('Moved', 'Loaded');
    await edit('m', { at: inSeconds(24 * HOUR) });
    await server.reaches('Moved', 'Registered');
    expect(await trailOf(server, 'Moved')).toEqual(['schedule:m Loaded', 'schedule:m Registered']);
  });

  it('hands its feature to a window that is still open', async () => {
    for (const id of ['first', 'second']) {
      await create(id, 'Shared', { at: inSeconds(-1), durationSeconds: HOUR });
      await reaches(id, 'Running');
    }
    await close('first');
    await close('second');
    expect(await trailOf(server, 'Shared')).toEqual(['schedule:first Active', 'schedule:second Registered']);
  });

  it('fails whole against a kill switch, and leaves nothing preloaded', async () => {
    await create('k', 'Killed', {
      targets: { Killed: 'Active', Friend: 'Active' },
      at: inSeconds(3),
      preloadSeconds: HOUR,
    });
    await server.reaches('Friend', 'Loaded');
    await server.put('/v1/features/Killed/kill-switch', { reason: 'crashes' });
    expect((await reaches('k', 'Failed')).error).toMatchObject({ code: 'policy_denied' });
    expect(await trailOf(server, 'Friend')).toEqual(['schedule:k Loaded', 'schedule:k Registered']);
  });

  it('says when cron next fires, and is unchanged by a refused edit', async () => {
    const created = await create('n', 'Nightly', { cron: '0 18 1 1 *', timeZone: 'Europe/Berlin' });
    expect(created.nextAt).toMatch(/-01-01T17:00:00.000Z$/);
    expectProblem(
      await server.request('PATCH', '/v1/schedules/n', { targets: { Nightli: 'Active' } }),
      'unknown_reference',
    );
    expectProblem(
      await server.request('PATCH', '/v1/schedules/n', { cron: null }),
      'invalid_request',
      'either at or cron',
    );
    expectProblem(
      await server.post('/v1/schedules', { id: 'n', targets: { Nightly: 'Active' }, at: inSeconds(9) }),
      'already_exists',
    );
    expect(await server.read('/v1/schedules/n')).toEqual(created);
  });

  it('misses a window that is already over', async () => {
    await create('o', 'Over', { at: inSeconds(-10), durationSeconds: 5 });
    await reaches('o', 'Missed');
    expect(await trailOf(server, 'Over')).toEqual([]);
  });
});

describe('after downtime', () => {
  it('starts fire in time order, and no closed window comes on, even one that was open before', async () => {
    const server = await startServer({ files: filesFor('Ordered', 'WasOpen') });
    const create = (id, targets, fields) => send(server, 'POST', '/v1/schedules', { id, targets, ...fields });
    await create('open', { WasOpen: 'Active' }, { at: inSeconds(0), durationSeconds: HOUR });
    await server.reaches('WasOpen', 'Active');
    const [cursor, earlier, later] = [await server.cursor(), inSeconds(3), inSeconds(3.1)];
    await create('a-later', { Ordered: 'Loaded' }, { at: later });
    await create('b-earlier', { Ordered: 'Active' }, { at: earlier });
    await send(server, 'PATCH', '/v1/schedules/open', { until: later });
    await server.kill();
    await until(() => Date.now() > Date.parse(later));
    await server.start();

    expect(await trailOf(server, 'Ordered')).toEqual([
      'schedule:b-earlier Active',
      'schedule:a-later Loaded',
    ]);
    const events = await server.events(cursor);
    expect([statesOf(events, 'WasOpen').at(-1), statesOf(events, 'Ordered').at(-1)]).toEqual([
      'Registered',
      'Loaded',
    ]);
    expect(events.filter(({ type }) => type === 'observer.activating')).toEqual([]);
  });
});

it('at the limit, an ended schedule makes room and a waiting one does not', async () => {
  const server = await startServer({ files: filesFor('A'), args: ['--max-schedules', '2'] });
  const create = (id, seconds) =>
    server.post('/v1/schedules', { id, targets: { A: 'Loaded' }, at: inSeconds(seconds) });
  await create('done', 0);
  await expectToBecome(server, '/v1/schedules/done', { status: 'Done' });
  await create('one', HOUR);
  await create('two', HOUR);
  expectProblem(await create('three', HOUR), 'too_large', '--max-schedules');
  expect((await server.read('/v1/schedules')).items.map(({ id }) => id)).toEqual(['one', 'two']);
});
