import { expect, test } from 'vitest';
import { Simulation } from '../index.js';

async function smallWorld() {
  const simulation = await Simulation.create({
    definitions: {
      actorClasses: { Hero: { extends: 'Pawn', abilitySystem: {} } },
      effects: { Mark: {} },
      abilities: { Shout: { steps: [] } },
    },
  });
  const world = simulation.createWorld({ limits: { maxCoordinate: 1000 } });
  world.run({ type: 'spawnActor', id: 'me', class: 'Hero' });
  world.run({ type: 'grantAbility', actor: 'me', ability: 'Shout' });
  return world;
}

const shout = (location: object) => ({ type: 'activateAbility', actor: 'me', ability: 'Shout', location });

test.each<[string, string, (place: object) => object]>([
  ['a spawn', 'location', (location) => ({ type: 'spawnActor', class: 'Hero', location })],
  ['an update', 'location', (location) => ({ type: 'updateActor', actor: 'me', location })],
  ['an aim', 'location', shout],
  ["a player's aim", 'location', (place) => ({ type: 'runAsPlayer', player: 'me', command: shout(place) })],
  [
    'a search',
    'sourceLocation',
    (sourceLocation) => ({ type: 'requestTargets', source: 'me', tasks: [], sourceLocation }),
  ],
  [
    'an effect',
    'context.location',
    (location) => ({ type: 'applyEffect', actor: 'me', effect: 'Mark', context: { location } }),
  ],
])('%s may name a place at the limit, and none beyond', async (_, field, commandAt) => {
  const world = await smallWorld();
  expect(world.attempt(commandAt({ x: 1000, z: -1000 }))).toMatchObject({ ok: true });
  expect(world.attempt(commandAt({ x: 1000, z: -1000.5 }))).toMatchObject({
    error: { code: 'invalid_request', errors: [{ path: `${field}.z` }] },
  });
});

test('an actor may travel beyond the limit', async () => {
  const world = await smallWorld();
  world.run({ type: 'updateActor', actor: 'me', velocity: { x: 3000 } });
  world.run({ type: 'step', seconds: 1 });
  expect(world.run({ type: 'updateActor', actor: 'me', team: 1 })).toMatchObject({
    location: { x: expect.closeTo(3000) },
  });
});
