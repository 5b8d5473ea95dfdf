import { expect, test } from 'vitest';
import { ALL, at, NEAREST, range } from '../../../../test/simulation/range.js';

async function trio() {
  const scene = await range();
  for (const [actor, location, base] of [
    ['c', at(-400), 5],
    ['b', at(0, 200), 10],
    ['a', at(100), 1],
  ] as const) {
    scene.spawn(actor, 'Hero', location);
    scene.send('setAttribute', { actor, attribute: 'Power', base });
  }
  return scene;
}

const utility = (...fragments: object[]) => ({ type: 'SortByUtility', fragments });
const power = { score: 'Attribute', attribute: 'Power' };
const byPower = { type: 'SortByAttribute', attribute: 'Power' };

test.for<[object[], Record<string, number>]>([
  [[{ type: 'SortByDistance' }], { a: 0.25, b: 0.5, c: 1 }],
  [[{ type: 'SortByDistance' }, { ...byPower, ascending: false }], { b: -0.5, a: 0.15, c: 0.5 }],
  [
    [
      { type: 'SortByDistance', weight: 2 },
      { type: 'Limit', count: 2 },
    ],
    { a: 0.5, b: 1 },
  ],
  [[{ type: 'SortByAngle' }], { a: 0, b: 0.5, c: 1 }],
  [[{ ...byPower, attribute: 'Health', relativeTo: 'Power' }], { b: 0.1, c: 0.2, a: 1 }],
  [[{ ...byPower, relativeTo: 'Score' }], { a: 0, b: 0, c: 0 }],
  [[{ type: 'SortByFormula', formula: '200 - distance' }], { c: -1, b: 0, a: 0.5 }],
  [[utility(power)], { b: -1, c: -0.5, a: -0.1 }],
  [
    [
      utility(
        { score: 'Angle', normalize: true, weight: 3 },
        { score: 'Distance', clampMin: 200, reverseNormalize: true, weight: 2 },
      ),
    ],
    { b: -1, c: -0.857142857, a: -0.571428571 },
  ],
  [[utility({ ...power, clampMax: 5, weight: 7, postNormalize: true })], { b: -1, c: -1, a: 0 }],
  [[utility({ score: 'Angle', reversePostNormalize: true })], { a: -1, b: -0.5, c: 0 }],
  [[utility({ score: 'Formula', formula: '(distance > 300) * 1e308', weight: 10 })], { c: -1, a: 0, b: 0 }],
])('%j scores %j', async ([tasks, expected]) => {
  const { scores } = await trio();
  expect(scores([ALL, ...tasks])).toEqual(Object.entries(expected));
});

test("toSurface measures to the collider's edge", async () => {
  const { spawn, scores } = await range();
  spawn('point', 'Actor', at(100));
  spawn('wall', 'Wall', at(0, 250));
  expect(scores([ALL, { type: 'SortByDistance', toSurface: true }])).toEqual([
    ['wall', 0.5],
    ['point', 1],
  ]);
});

test('ties break by id, whatever the order before and the direction', async () => {
  const { spawn, ids } = await range();
  spawn('b', 'Ball', at(100));
  spawn('a', 'Actor', at(-100));
  const ballFirst = [{ ...ALL, class: 'Ball' }, ALL];
  expect(ids(ballFirst)).toEqual(['b', 'a']);
  expect(ids([...ballFirst, ...NEAREST])).toEqual(['a', 'b']);
  expect(ids([...ballFirst, { type: 'SortByDistance', ascending: false }])).toEqual(['a', 'b']);
});
