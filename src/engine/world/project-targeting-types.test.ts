import { expect, test } from 'vitest';
import { ALL, at, range, trace } from '../../../test/simulation/range.js';
import type { ProjectRegistry } from '../index.js';

/** Each type that echoes returns the request's `sourceObject`, whatever that is. */
function code({ addTargetingTask, addTraceShape }: ProjectRegistry): void {
  addTargetingTask({ name: 'EchoIds', select: (_params, { sourceObject }) => sourceObject as string[] });
  addTargetingTask({ name: 'EchoScore', score: (_params, { sourceObject }) => sourceObject as number });
  addTraceShape({
    name: 'EchoShape',
    shape: (_params, { sourceObject }) => sourceObject as { shape: 'Line' },
  });
  addTargetingTask({
    name: 'Within',
    filter: ({ reach }, { candidate, level }) =>
      candidate.distance <= Number(reach) * level || 'It is too far',
    score: (_params, { candidate }) => candidate.distance,
  });
  addTargetingTask({
    name: 'Broken',
    filter() {
      throw new Error('Out of order.');
    },
  });
}

async function scene() {
  const made = await range({}, { code });
  made.spawn('a', 'Ball', at(100));
  made.spawn('b', 'Ball', at(200));
  return made;
}

const echoed = trace(500, { shape: { custom: 'EchoShape' } });

test("a project's selection leaves out whom a stock one would, and ids that name nobody", async () => {
  const { ids } = await scene();
  const sourceObject = ['b', 'gone', 'me', 'a', 'b'];
  expect(ids([{ type: 'EchoIds' }], { sourceObject })).toEqual(['b', 'a']);
  expect(
    ids([{ type: 'EchoIds', ignoreSource: false }], {
      sourceObject,
      instigator: 'a',
      params: { ignore: ['b'] },
    }),
  ).toEqual(['me']);
});

test("a project's filter gives reasons and inverts, and its scores blend", async () => {
  const { ask, ids, scores } = await scene();
  const within = { type: 'Within', reach: 100 };
  expect(ask([ALL, within], { debug: true }).filteredOut).toEqual([
    { actor: 'b', task: 'Within', reason: 'It is too far.' },
  ]);
  expect(ids([ALL, { ...within, invert: true }])).toEqual(['b']);
  expect(ids([ALL, within], { level: 2 })).toEqual(['a', 'b']);
  expect(scores([ALL, { ...within, reach: 200, ascending: false, weight: 2 }])).toEqual([
    ['b', -2],
    ['a', -1],
  ]);
});

test('a score that is no number is 0, and no weight overflows one', async () => {
  const { ask } = await scene();
  const heavy = { type: 'EchoScore', weight: 1e308 };
  const scoreFor = (sourceObject: unknown) => ask([ALL, heavy, heavy], { sourceObject }).results[0]?.score;
  expect(['high', null, 1].map(scoreFor)).toEqual([0, 0, 2e9]);
});

test("a project's trace shape is chosen for each request", async () => {
  const { ask } = await scene();
  expect(ask([echoed], { sourceObject: { shape: 'Sphere', radius: 40 } }).results).toMatchObject([
    { actor: 'a', distance: 50 },
  ]);
});

test.for<[object, unknown, RegExp]>([
  [{ type: 'Broken' }, null, /Out of order/],
  [{ type: 'EchoIds' }, 'ab', /EchoIds must return a list/],
  [{ type: 'EchoIds' }, [1], /EchoIds must return a list/],
  [echoed, null, /EchoShape must return a shape/],
  [echoed, { shape: 'Sphere', radius: -1 }, /EchoShape.*cannot be negative/],
])('%j given %j throws, and leaves no handle', async ([task, sourceObject, message]) => {
  const { ask, handles } = await scene();
  expect(() => ask([ALL, task], { sourceObject, releaseOnCompletion: false })).toThrow(message);
  expect(handles()).toEqual([]);
});
