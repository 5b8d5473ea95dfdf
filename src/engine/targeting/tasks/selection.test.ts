import { expect, test } from 'vitest';
import { ALL, at, range, sphere, trace } from '../../../../test/simulation/range.js';

const area = (shape: string, fields = {}) => ({ type: 'SelectAOE', shape, ...fields });

test('a sphere takes what it touches, in id order, with the distance to each location', async () => {
  const { spawn, ask } = await range();
  spawn('z', 'Actor', at(0, 100));
  spawn('edge', 'Ball', at(110));
  spawn('beyond', 'Ball', at(111));
  expect(ask([sphere(100)])).toEqual({
    status: 'Completed',
    results: [
      { actor: 'edge', score: 0, distance: 110, location: at(110) },
      { actor: 'z', score: 0, distance: 100, location: at(0, 100) },
    ],
  });
});

test.for<[string, object, string[]]>([
  ['Box', { halfExtents: at(150, 10, 10) }, ['ahead', 'behind']],
  ['Box', { halfExtents: at(150, 10, 10), rotation: { yaw: 90 } }, ['left']],
  ['Sphere', { radius: 5, offset: at(100) }, ['ahead']],
  ['Capsule', { radius: 50, halfHeight: 100 }, ['above']],
  ['Cylinder', { radius: 50, halfHeight: 100 }, ['above', 'rim']],
  ['Cone', { radius: 100, halfAngle: 30 }, ['ahead']],
  ['Cone', { radius: 99, halfAngle: 30 }, []],
])('a %s %j turns with the source', async ([shape, fields, expected]) => {
  const { spawn, send, ids } = await range();
  send('updateActor', { rotation: { yaw: 90 } });
  const places = {
    ahead: at(0, 100),
    behind: at(0, -100),
    left: at(100),
    above: at(0, 0, 99),
    rim: at(45, 0, 95),
  };
  for (const [id, location] of Object.entries(places)) spawn(id, 'Actor', location);
  expect(ids([area(shape, fields)])).toEqual(expected);
});

test("SourceComponent is the source's collider, which a rotation turns", async () => {
  const { spawn, send, ids } = await range();
  spawn('along', 'Actor', at(90));
  spawn('across', 'Actor', at(0, 90));
  spawn('above', 'Actor', at(0, 0, 90));
  expect(ids([area('SourceComponent')])).toEqual([]);
  send('updateActor', { collider: { shape: 'Box', halfExtents: at(100, 10, 10) } });
  expect(ids([area('SourceComponent')])).toEqual(['along']);
  expect(ids([area('SourceComponent', { rotation: { yaw: 90 } })])).toEqual(['across']);
  send('updateActor', {
    collider: { shape: 'Capsule', radius: 10, halfHeight: 100 },
    rotation: { pitch: 90 },
  });
  expect(ids([area('SourceComponent')])).toEqual(['above']);
});

test('selections share one list, and leave out the source, the instigator and the ignored', async () => {
  const { spawn, ids } = await range();
  spawn('b', 'Mist', at(50));
  spawn('a', 'Hero', at(500));
  expect(ids([sphere(100), ALL, { type: 'SelectSourceActor' }])).toEqual(['b', 'a', 'me']);
  expect(ids([ALL], { instigator: 'a' })).toEqual(['b']);
  expect(ids([{ ...ALL, ignoreSource: false, ignoreInstigator: false }], { instigator: 'a' })).toEqual([
    'a',
    'b',
    'me',
  ]);
  expect(ids([ALL, { type: 'SelectSourceActor' }], { params: { ignore: ['b', 'me'] } })).toEqual(['a']);
  expect(ids([{ ...ALL, class: 'Pawn' }])).toEqual(['a']);
  expect(ids([sphere(100, { channel: 'camera' })])).toEqual([]);
});

test('a trace takes the nearest blocker, and with multi the overlaps before it', async () => {
  const { spawn, ask, ids } = await range();
  spawn('point', 'Actor', at(20));
  spawn('z', 'Mist', at(50));
  spawn('y', 'Mist', at(100));
  spawn('wall', 'Wall', at(200));
  spawn('hidden', 'Mist', at(300));
  expect(ask([trace(1000)]).results).toEqual([
    {
      actor: 'wall',
      score: 0,
      distance: 190,
      location: at(190),
      impactPoint: at(190),
      normal: at(-1),
      blocking: true,
      startPenetrating: false,
    },
  ]);
  expect(ids([trace(1000, { multi: true })])).toEqual(['z', 'y', 'wall']);
  expect(ids([trace(189)])).toEqual([]);
  expect(ask([trace(1000, { offset: at(195) })]).results).toMatchObject([
    { distance: 0, startPenetrating: true },
  ]);
});

test.for<[object, object, number]>([
  [{ shape: 'Sphere', radius: 30 }, {}, 160],
  [{ shape: 'Capsule', radius: 20, halfHeight: 80 }, {}, 170],
  [{ shape: 'Box', halfExtents: at(40, 5, 5) }, {}, 150],
  [{ shape: 'Sphere', radius: 30 }, { radius: 50 }, 140],
  [{ shape: 'Sphere', radius: 30 }, { scale: 2 }, 130],
  [{ shape: 'Box', halfExtents: at(40, 5, 5) }, { rotation: { yaw: 90 } }, 185],
  [{ shape: 'Box', halfExtents: at(40, 5, 5) }, { halfExtents: at(10, 1, 1), scale: { x: 3 } }, 160],
  [{ direction: at(0, 1), length: 1 }, { direction: at(1e-300), length: 500 }, 190],
])('a sweep of %j with the params %j travels %d', async ([fields, params, distance]) => {
  const { spawn, ask } = await range();
  spawn('wall', 'Wall', at(200));
  const near = expect.closeTo(distance, 3);
  expect(ask([trace(1000, fields)], { params }).results).toMatchObject([
    { distance: near, location: { x: near }, impactPoint: { x: expect.closeTo(190, 3) } },
  ]);
});

test("an actor's targetingParams hold for all its requests, under each request's own", async () => {
  const { spawn, send, ids, heard } = await range();
  spawn('ahead', 'Ball', at(100));
  for (const [index, id] of ['one', 'two', 'three'].entries()) spawn(id, 'Ball', at(0, 100 + 100 * index));
  const targetingParams = { direction: at(0, 1), ignore: ['one'] };
  send('updateActor', { targetingParams });
  expect(heard('actor.updated')).toEqual([{ actor: 'me', targetingParams }]);
  expect(ids([trace(1000)])).toEqual(['two']);
  expect(ids([trace(1000)], { params: { ignore: ['two'] } })).toEqual(['three']);
  expect(ids([trace(1000)], { params: { direction: at(1) } })).toEqual(['ahead']);
  send('updateActor', { targetingParams: null });
  expect(ids([trace(1000)])).toEqual(['ahead']);
});

test('the origin is sourceLocation, else the socket, which turns with its actor', async () => {
  const { spawn, send, ids } = await range();
  send('updateActor', { location: at(1000), rotation: { yaw: 90 } });
  spawn('muzzle', 'Actor', at(1000, 40, 50));
  spawn('spot', 'Actor', at(7));
  expect(ids([sphere(1)], { sourceSocket: 'muzzle' })).toEqual(['muzzle']);
  expect(ids([sphere(1)], { sourceSocket: 'Muzzle', sourceLocation: at(7) })).toEqual(['spot']);
});

test('a size is read from its curve at the level, and held between 0 and more than the world', async () => {
  const { spawn, ids } = await range();
  spawn('far', 'Ball', at(1e9));
  spawn('here', 'Actor');
  spawn('near', 'Actor', at(400));
  const reach = [sphere({ value: 2, curve: 'Sizes.Reach' })];
  const wild = { value: 1e10, curve: 'Sizes.Wild' };
  expect([1.9, 2].map((level) => ids(reach, { level }))).toEqual([['here'], ['here', 'near']]);
  expect([1, 2].map((level) => ids([sphere(wild)], { level }))).toEqual([['here'], ['far', 'here', 'near']]);
  expect([1, 2].map((level) => ids([trace(wild)], { level }))).toEqual([[], ['far']]);
  expect([ids([sphere(0)]), ids([trace(0)])]).toEqual([['here'], []]);
});

test.for<object>([
  sphere(1e10),
  area('Box', { halfExtents: at(1e10, 1e10, 1e10) }),
  area('Cylinder', { radius: 1e10, halfHeight: 0 }),
  area('Capsule', { radius: 1e10, halfHeight: 0 }),
  area('Cone', { radius: 1e10, halfAngle: 0 }),
  trace(1e10, { shape: 'Box', halfExtents: at(0) }),
  trace(1e10, { shape: 'Capsule', radius: 0, halfHeight: 0 }),
  trace(0, { shape: 'Sphere', radius: 1e10 }),
])('the extreme shape %j gives numbers', async (task) => {
  const { spawn, ask } = await range();
  spawn('wall', 'Wall', at(200));
  const { results } = ask([task]);
  expect(results).toMatchObject([{ actor: 'wall' }]);
  expect(JSON.stringify(results)).not.toContain('null');
});
