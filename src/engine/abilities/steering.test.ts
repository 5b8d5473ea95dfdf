import { expect, test } from 'vitest';
import { at, range } from '../../../test/simulation/range.js';

async function track(className: string, fields = {}) {
  const scene = await range();
  scene.spawn('soul', 'Soul');
  scene.spawn('it', className, at(0), fields);
  const send = (type: string, more: object) => scene.send(type, { actor: 'it', ...more });
  const view = () =>
    scene.world.read({ type: 'getActor', actor: 'it' }) as { velocity: object; location: object };
  return { ...scene, send, view, move: (direction: object) => send('moveActor', { direction }) };
}

test("move gives the class's speed whatever the direction's length, and zero stops", async () => {
  const { move, send } = await track('Ball');
  for (const length of [1e-300, 1, 1e9]) expect(move(at(0, length))).toMatchObject({ velocity: at(0, 100) });
  expect(send('moveActor', { direction: {}, rotation: { yaw: 90 } })).toMatchObject({
    velocity: at(0),
    rotation: { yaw: 90 },
  });
  expect(() => move(at(Infinity))).toThrow('direction');
});

test('a mover stops at a wall, passes through an overlap, and can back away', async () => {
  const { spawn, move, step, view, heard } = await track('Ball');
  spawn('mist', 'Mist', at(50));
  spawn('wall', 'Wall', at(205));
  move(at(1));
  step(5);
  expect(view().location).toMatchObject({ x: expect.closeTo(185, 2) });
  expect(heard('actor.blocked')).toMatchObject([{ actor: 'it', by: 'wall' }]);
  move(at(-1));
  step(1);
  expect(view().location).toMatchObject({ x: expect.closeTo(85, 2) });
});

test('a slider goes along a wall and round its end, and says so only when its course changes', async () => {
  const { spawn, move, step, view, heard } = await track('Puck');
  spawn('wall', 'Wall', at(50));
  move(at(3, 4));
  step(2);
  const slide = { x: expect.closeTo(0), y: expect.closeTo(80), z: 0 };
  expect(view()).toMatchObject({ location: { x: expect.closeTo(30), y: expect.closeTo(160) }, slide });
  expect(heard('actor.blocked')).toMatchObject([{ by: 'wall', slide }]);
  step(2);
  expect(view()).toMatchObject({ blocked: false, velocity: { x: expect.closeTo(60) } });
  expect(view()).not.toHaveProperty('slide');
});

test.each([
  ['head on', at(1), 0],
  ['in a corner', at(1, 1), 80],
])('a slider stops %s, and is then silent', async (_how, direction, y) => {
  const { spawn, move, step, view, world } = await track('Puck');
  spawn('wall', 'Wall', at(50));
  spawn('side', 'Wall', at(0, 100), { rotation: { yaw: 90 } });
  move(direction);
  step(3);
  world.takeEvents();
  step(1);
  expect(view()).toMatchObject({ blocked: true, location: { x: expect.closeTo(30), y: expect.closeTo(y) } });
  expect([view(), world.takeEvents()]).toEqual([
    expect.not.objectContaining({ slide: expect.anything() }),
    [],
  ]);
});

test('a speed attribute is followed, through zero, until the velocity is set by hand', async () => {
  const { move, send, view } = await track('Runner');
  const velocityAt = (base: number) => (send('setAttribute', { attribute: 'Power', base }), view().velocity);
  move(at(1));
  expect([-5, 30, 1e300].map(velocityAt)).toEqual([at(0), at(30), at(1e9)]);
  send('updateActor', { velocity: at(0, 7) });
  expect(velocityAt(50)).toEqual(at(0, 7));
});

test("a pawn's speed follows the player state that it has now", async () => {
  const { move, send, view } = await track('Rider');
  move(at(1));
  expect(send('updateActor', { playerState: 'soul' })).toMatchObject({ velocity: at(10) });
  send('setAttribute', { actor: 'soul', attribute: 'Power', base: 20 });
  expect(view().velocity).toEqual(at(20));
  send('destroyActor', { actor: 'soul' });
  expect(view().velocity).toEqual(at(0));
});

test('the speed follows its attribute in and out with the feature that gives it', async () => {
  const actions = [{ type: 'AddAbilities', actorClass: 'Skater', attributeSets: ['Ice'] }];
  const { simulation, world, spawn, send } = await range(
    {},
    {
      features: {
        Rink: {
          definitions: {
            attributeSets: { Ice: { attributes: { Glide: { initial: 70 } } } },
            actorClasses: { Skater: { extends: 'Hero', moveSpeed: 'Glide' } },
          },
        },
        Winter: { dependencies: [{ name: 'Rink' }], definitions: { actions } },
      },
    },
  );
  simulation.activate('Rink');
  spawn('it', 'Skater');
  send('moveActor', { actor: 'it', direction: at(1) });
  simulation.activate('Winter');
  expect(world.read({ type: 'getActor', actor: 'it' })).toMatchObject({ velocity: at(70) });
  simulation.deactivate('Winter');
  expect(world.read({ type: 'getActor', actor: 'it' })).toMatchObject({ velocity: at(0) });
});

test('a pile of movers spends the budget of a tick, and the rest wait until it has thinned', async () => {
  const { world, spawn, step } = await range();
  const view = (actor: string) => world.read({ type: 'getActor', actor });
  for (let index = 0; index < 1000; index += 1)
    spawn(`ball-${index}`, 'Ball', at(0), { velocity: at(Math.cos(index) * 1e5, Math.sin(index) * 1e5) });
  // These stay, so that each ball meets as many.
  for (let index = 0; index < 1000; index += 1) spawn(`rock-${index}`, 'Ball', at(0));
  spawn('late', 'Ball', at(0, 0, 500), { velocity: at(10) });
  spawn('ghost', 'Actor', at(0), { velocity: at(10) });
  world.takeEvents();

  step(0.1);
  expect(world.takeEvents().filter(({ type }) => type === 'world.limit-exceeded')).toMatchObject([
    { data: { chain: ['movement', 'collisions'] } },
  ]);
  expect(view('ball-0')).toMatchObject({ blocked: false, location: at(10_000) });
  expect(view('late')).toMatchObject({ blocked: true, location: at(0, 0, 500) });
  expect(view('ghost')).toMatchObject({ blocked: false, location: at(1) });

  step(0.5);
  expect(view('late')).toMatchObject({ blocked: false });
});
