import { expect, test } from 'vitest';
import { ALL, at, NEAREST, range, sphere, trace } from '../../../test/simulation/range.js';
import { requestTargets } from './request-commands.js';

const COMPLETED = 'targeting.completed';
const WINTER = {
  features: {
    Winter: { definitions: { targetingPresets: { Frost: { tasks: NEAREST } }, actorClasses: { Yeti: {} } } },
  },
};

test('an immediate request keeps nothing unless it is asked to', async () => {
  const { world, ask, handles } = await range();
  expect([ask([ALL]).handle, handles()]).toEqual([undefined, []]);
  const kept = ask([ALL], { releaseOnCompletion: false });
  expect(world.read({ type: 'getTargetingRequest', handle: kept.handle })).toEqual(kept);
});

test('an async request sees the world at the next tick, and can be read until it expires', async () => {
  const { world, spawn, queue, step, heard } = await range();
  const handle = queue();
  const read = () => world.read({ type: 'getTargetingRequest', handle });
  expect(read()).toEqual({ handle, status: 'Queued' });
  spawn('late', 'Actor', at(5));
  step(300);
  const results = [{ actor: 'late', score: 1, distance: 5, location: at(5) }];
  expect(heard(COMPLETED)).toEqual([{ actor: 'me', handle, results }]);
  expect(read()).toEqual({ handle, status: 'Completed', results });
  step(0.1);
  expect(read).toThrow('There is no targeting request');
});

test('requeue repeats on each tick until it is released; releaseOnCompletion runs once', async () => {
  const { world, queue, step, heard, handles } = await range();
  const [again, once, cancelled] = [queue({ requeue: true }), queue({ releaseOnCompletion: true }), queue()];
  world.run({ type: 'releaseTargetingRequest', handle: cancelled });
  step(0.3);
  expect(heard(COMPLETED).map(({ handle }) => handle)).toEqual([again, once, again, again]);
  world.run({ type: 'releaseTargetingRequest', handle: again });
  step(1);
  expect([heard(COMPLETED), handles()]).toEqual([[], []]);
  expect(world.attempt({ type: 'releaseTargetingRequest', handle: again })).toMatchObject({
    error: { code: 'not_found' },
  });
});

test("requests beyond a tick's budget take turns, so none starves", async () => {
  const { spawn, queue, step, heard } = await range({
    targetingPresets: { Heavy: { tasks: Array.from({ length: 64 }, () => ALL) } },
  });
  for (let index = 0; index < 50; index += 1) spawn(`n${index}`, 'Actor');
  const queued = Array.from({ length: 15 }, () => queue({ preset: 'Heavy', requeue: true }));
  const ticks = [1, 2, 3].map(() => (step(0.1), heard(COMPLETED).map(({ handle }) => handle)));
  expect(ticks.map(({ length }) => length)).toEqual([10, 10, 10]);
  expect(ticks.flat()).toEqual([...queued, ...queued]);
});

test('a world holds at most 10,000 handles, and a request that needs none still runs', async () => {
  const { queue, attempt, send, handles } = await range();
  for (let index = 0; index < 10_000; index += 1) queue();
  expect(attempt({ preset: 'Nearest', mode: 'Async' })).toMatchObject({ error: { code: 'too_large' } });
  expect(attempt({ preset: 'Nearest' }).ok).toBe(true);
  send('destroyActor');
  expect(handles()).toEqual([]);
});

test('handles go with their source, and do not pass to a namesake', async () => {
  const { spawn, ask, queue, send, step, heard, handles } = await range();
  queue({ requeue: true });
  ask([ALL], { releaseOnCompletion: false });
  send('destroyActor');
  spawn('me', 'Gunner');
  step(1);
  expect([heard(COMPLETED), handles()]).toEqual([[], []]);
});

test('a request outlives its instigator', async () => {
  const { spawn, queue, send, step, heard } = await range();
  spawn('boss', 'Actor');
  queue({ instigator: 'boss' });
  send('destroyActor', { actor: 'boss' });
  spawn('boss', 'Actor');
  step(0.1);
  expect(heard(COMPLETED)).toMatchObject([{ results: [{ actor: 'boss' }] }]);
});

test('deactivating a feature ends the requests and trackers that use its definitions', async () => {
  const { simulation, world, spawn, ask, attempt, queue, send, step, heard, handles } = await range(
    {},
    WINTER,
  );
  simulation.activate('Winter');
  spawn('a', 'Actor');
  queue({ preset: 'Frost', requeue: true });
  ask([{ ...ALL, class: 'Yeti' }], { mode: 'Async', requeue: true });
  const plain = queue();
  send('setTargetTracker', { preset: 'Frost', interval: 0.1 });
  simulation.deactivate('Winter');
  step(1);
  expect(heard('target.changed').map(({ target }) => target)).toEqual(['a', null]);
  expect(world.read({ type: 'getTarget', actor: 'me' })).toMatchObject({ target: null, tracker: null });
  expect(handles()).toEqual([plain]);
  for (const fields of [{ preset: 'Frost' }, { tasks: [{ ...ALL, class: 'Yeti' }] }])
    expect(attempt(fields)).toMatchObject({ error: { code: 'feature_inactive' } });
});

test.for(['"Gone"', '"SelectAOE"'])('a stored request whose task has become %s is dropped', async (type) => {
  const { simulation, world, ask } = await range();
  ask([ALL], { mode: 'Async' });
  const snapshot = JSON.parse(JSON.stringify(world.snapshot()).replace('"SelectActors"', type));
  const restored = simulation.createWorld({ snapshot });
  restored.run({ type: 'step', seconds: 1 });
  expect(restored.snapshot().records.targetingRequests).toEqual([]);
});

const invalid = (fields: object, text: string): [object, string, string] => [fields, 'invalid_request', text];
const unknown = (fields: object, text: string): [object, string, string] => [
  fields,
  'unknown_reference',
  text,
];
const withTask = (task: object) => ({ tasks: [task] });

test.for([
  invalid({}, 'either'),
  invalid({ preset: 'Nearest', tasks: [] }, 'either'),
  invalid({ tasks: [], mode: 'Immediate', requeue: true }, 'requeued'),
  invalid({ tasks: Array.from({ length: 65 }, () => ALL) }, 'tasks'),
  ...[-1, 1e11, Infinity, NaN].flatMap((size) => [
    invalid(withTask(sphere(size)), 'tasks'),
    invalid(withTask(trace({ value: size, curve: 'Sizes.Reach' })), 'tasks'),
    invalid({ tasks: [], params: { length: size } }, 'length'),
    invalid({ tasks: [], params: { scale: size } }, 'scale'),
  ]),
  invalid({ tasks: [], level: NaN }, 'level'),
  invalid({ tasks: [], sourceLocation: at(2e9) }, '1e9'),
  invalid({ tasks: [], params: { direction: {} } }, 'cannot be zero'),
  invalid(withTask(trace(1, { direction: at(0) })), 'cannot be zero'),
  invalid(withTask({ type: 'SelectAOE', shape: 'Cone', radius: 1 }), 'needs halfAngle'),
  invalid(withTask({ type: 'SelectAOF' }), 'SelectAOE'),
  invalid(withTask({ type: 'FilterDistance', mask: { z: 0 } }), 'no axis counts'),
  invalid(withTask({ type: 'FilterFormula', formula: '1 +' }), 'formula'),
  invalid(
    withTask({ type: 'SortByUtility', fragments: [{ score: 'Angle', clampMin: 2, clampMax: 1 }] }),
    'clampMax',
  ),
  unknown({ preset: 'Nearst' }, 'Nearest'),
  unknown({ tasks: [], source: 'nobody' }, 'nobody'),
  unknown({ tasks: [], instigator: 'nobody' }, 'nobody'),
  unknown({ tasks: [], sourceSocket: 'Muzle' }, 'Muzzle'),
  unknown(withTask(sphere({ curve: 'Sizes.Gone' })), 'Sizes.Gone'),
  unknown(withTask({ type: 'FilterFormula', formula: 'target.Helth' }), 'Health'),
])('%j is refused with %s, and changes nothing', async ([fields, code, text]) => {
  const { world, attempt } = await range();
  const before = world.snapshot();
  expect(attempt({ mode: 'Async', ...fields })).toMatchObject({
    error: { code, detail: expect.stringContaining(text) },
  });
  expect([world.snapshot(), world.takeEvents()]).toEqual([before, []]);
});

test("a bare request's shortcut gives what the schema does, and leaves all else to it", () => {
  const parsings = (fields: object) => [
    requestTargets.shortcut?.({ type: 'requestTargets', ...fields }),
    requestTargets.schema.safeParse(fields).data,
  ];
  const bare = { preset: 'Blast', source: 'a' };
  const [quick, checked] = parsings(bare);
  expect(quick).toStrictEqual(checked);
  expect(quick).toMatchObject(bare);

  for (const flaw of [
    { preset: '' },
    { preset: 'x'.repeat(257) },
    { source: 'a b' },
    { source: 1 },
    { x: 1 },
  ])
    expect(parsings({ ...bare, ...flaw })).toEqual([undefined, undefined]);
});
