import { expect, test } from 'vitest';
import { ALL, at, range, sphere } from '../../../../test/simulation/range.js';

const EVERYONE = ['ally', 'boss', 'foe', 'pet'];

async function crowd() {
  const scene = await range();
  scene.spawn('ally', 'Hero', at(100), { team: 1, tags: ['State.A'] });
  scene.spawn('boss', 'Controller', at(0, 0, 300), { team: 2, tags: ['State.A'] });
  scene.spawn('foe', 'Gunner', at(0, 200), { team: 2 });
  scene.spawn('pet', 'Character', at(-400), { controller: 'boss' });
  return scene;
}

test.for<[string, object, string[]]>([
  ['FilterActorClass', { required: ['Hero'] }, ['ally', 'foe']],
  ['FilterActorClass', { required: ['Gunner', 'pawn'], ignored: ['Hero'] }, ['pet']],
  ['FilterDistance', { min: 200, max: 300 }, ['boss', 'foe']],
  ['FilterDistance', { max: 100, mask: { x: 1, y: 1 } }, ['ally', 'boss']],
  ['FilterTeam', { attitudes: ['Friendly'] }, ['ally']],
  ['FilterTeam', { attitudes: ['Hostile'] }, ['boss', 'foe', 'pet']],
  ['FilterTeam', { attitudes: ['Neutral'], lookAtController: false }, ['pet']],
  ['FilterTagQuery', { query: { any: ['State'] } }, ['ally', 'boss']],
  ['FilterFormula', { formula: 'distance > 150 && target.Health > 0' }, ['foe']],
])('%s %j keeps %j, and the rest when inverted', async ([type, fields, kept]) => {
  const { ids } = await crowd();
  expect(ids([ALL, { type, ...fields }])).toEqual(kept);
  expect(ids([ALL, { type, ...fields, invert: true }])).toEqual(EVERYONE.filter((id) => !kept.includes(id)));
});

test("FilterTeam can take the instigator's side", async () => {
  const { ids } = await crowd();
  const tasks = [ALL, { type: 'FilterTeam', attitudes: ['Hostile'], useInstigator: true }];
  expect(ids(tasks, { instigator: 'foe' })).toEqual(['ally']);
});

test('FilterObstacle minds blockers, but not the target, the source, the instigator or an overlap', async () => {
  const { spawn, send, ids } = await range();
  send('updateActor', { collider: { shape: 'Sphere', radius: 10 } });
  spawn('mist', 'Mist', at(50));
  spawn('post', 'Ball', at(100, 30));
  spawn('seen', 'Ball', at(200));
  spawn('shaded', 'Ball', at(300));
  const sees = (fields: object, request = {}) =>
    ids([ALL, { type: 'FilterDistance', min: 200 }, { type: 'FilterObstacle', ...fields }], request);
  expect([sees({}), sees({ invert: true }), sees({ radius: 25 })]).toEqual([['seen'], ['shaded'], []]);
  expect(sees({}, { instigator: 'seen' })).toEqual(['shaded']);
});

test('debug says who was dropped, by which task and why, and gives the shapes', async () => {
  const { ask } = await crowd();
  const tasks = [
    sphere(350),
    { type: 'FilterTeam', attitudes: ['Hostile'] },
    { type: 'FilterTagQuery', query: { any: ['State.A'] }, invert: true },
    { type: 'Limit', count: 0 },
  ];
  expect(ask(tasks, { debug: true })).toMatchObject({
    results: [],
    shapes: [{ task: 'SelectAOE', shape: 'Sphere', center: at(0), radius: 350 }],
    filteredOut: [
      { actor: 'ally', task: 'FilterTeam', reason: 'It is Friendly.' },
      { actor: 'boss', task: 'FilterTagQuery', reason: 'It holds State.A, and the filter is inverted.' },
      { actor: 'foe', task: 'Limit', reason: 'It is not among the first 0.' },
    ],
  });
});
