import { expect, test } from 'vitest';
import { Simulation, type ProjectData, type SimulatedWorld } from '../index.js';

const [SPAWNED, AVAILABLE, INITIALIZED, READY] = [
  'Spawned',
  'DataAvailable',
  'DataInitialized',
  'GameplayReady',
].map((name) => `InitState.${name}`) as [string, string, string, string];

const needs = (requirement: object, feature?: string) => ({
  initState: { feature, requires: { [AVAILABLE]: requirement } },
});

async function worldWith(
  componentClasses: object,
  components: string[],
  code?: ProjectData['code'],
  tags: string[] = [],
) {
  const definitions = { tags, componentClasses, actorClasses: { Hero: { extends: 'Pawn', components } } };
  const world = (await Simulation.create({ definitions, code })).createWorld({
    limits: { maxCommandWork: 50 },
  });
  world.run({ type: 'spawnActor', id: 'a', class: 'Hero' });
  return world;
}

const statesOf = (world: SimulatedWorld) =>
  (world.read({ type: 'getActor', actor: 'a' }) as { initStates: Record<string, Record<string, unknown>> })
    .initStates;
const changesOf = (world: SimulatedWorld) =>
  world.takeEvents().flatMap(({ type, data }) => (type === 'init-state.changed' ? [data.state] : []));

test('components that arrive together all register before any advances', async () => {
  const world = await worldWith(
    { First: needs({ allFeatures: AVAILABLE }), Last: needs({ facts: ['Data'] }) },
    ['First', 'Last'],
  );
  expect(statesOf(world)).toMatchObject({
    First: { state: SPAWNED, waitingFor: [expect.stringContaining('Last')] },
    Last: { state: SPAWNED, waitingFor: [expect.stringContaining('Data')] },
  });

  world.run({ type: 'updateActor', actor: 'a', facts: { Data: true } });
  expect(statesOf(world)).toMatchObject({ First: { state: READY, waitingFor: [] }, Last: { state: READY } });
});

test('another component with the same feature carries on from the state of one that leaves', async () => {
  const world = await worldWith({ Old: needs({ facts: ['Never'] }, 'Input'), New: needs({}, 'Input') }, []);
  for (const id of ['Old', 'New'])
    world.run({ type: 'addComponentRequest', id, actorClass: 'Hero', componentClass: id });

  world.run({ type: 'releaseComponentRequest', id: 'Old' });

  expect(statesOf(world).Input?.implementer).toBe('New');
  expect(changesOf(world)).toEqual([SPAWNED, AVAILABLE, INITIALIZED, READY]);
});

test('an outside feature may skip states and never goes back', async () => {
  const world = await worldWith({ Body: needs({ features: { Skin: AVAILABLE } }) }, ['Body']);
  const set = (state: string) => world.attempt({ type: 'setInitState', actor: 'a', feature: 'skin', state });

  set(INITIALIZED);

  expect(statesOf(world).Body?.state).toBe(READY);
  expect(set(SPAWNED)).toMatchObject({ error: { code: 'init_state_backwards' } });
});

test('requirements hold when a tag spells their state in another letter case', async () => {
  const world = await worldWith({ Body: needs({ facts: ['Data'] }) }, ['Body'], undefined, [
    AVAILABLE.toUpperCase(),
  ]);
  expect(statesOf(world).Body?.state).toBe(SPAWNED);
});

test('a behaviour may read its own actor while it decides, and its text is shown', async () => {
  const world = await worldWith(
    { Body: { initState: {}, behaviour: { type: 'Team' } } },
    ['Body'],
    ({ addBehaviour }) =>
      addBehaviour({
        name: 'Team',
        canChangeInitState: (_params, { world: reader, actor }) =>
          (reader.read({ type: 'getActor', actor }) as { team: unknown }).team === 1 || 'It needs a team.',
      }),
  );
  expect(statesOf(world).Body).toMatchObject({ state: null, waitingFor: ['It needs a team.'] });

  world.run({ type: 'updateActor', actor: 'a', team: 1 });
  expect(statesOf(world).Body?.state).toBe(READY);
});

test('a handler runs before the next state is tried', async () => {
  const Body = { ...needs({ facts: [SPAWNED] }), behaviour: { type: 'Mark' } };
  const world = await worldWith({ Body }, ['Body'], ({ addBehaviour }) =>
    addBehaviour({
      name: 'Mark',
      handleChangeInitState: (_params, { world: writer, actor, to }) =>
        void writer.run({ type: 'updateActor', actor, facts: { [to]: true } }),
    }),
  );
  const turns = world
    .takeEvents()
    .slice(2)
    .map(({ type }) => type);
  expect(turns).toEqual([0, 1, 2, 3].flatMap(() => ['init-state.changed', 'actor.updated']));
});

test('a behaviour that breeds is cut short, named, and leaves a world that works', async () => {
  const world = await worldWith({ Egg: { behaviour: { type: 'Breed' } } }, ['Egg'], ({ addBehaviour }) =>
    addBehaviour({
      name: 'Breed',
      onAdded: (_params, context) => void context.world.run({ type: 'spawnActor', class: 'Hero' }),
    }),
  );
  expect(world.takeEvents().filter(({ type }) => type === 'world.limit-exceeded')).toMatchObject([
    { data: { limit: 50, chain: expect.arrayContaining(['spawnActor', 'Egg.onAdded']) } },
  ]);
  expect(world.run({ type: 'step', seconds: 1 })).toMatchObject({ actorCount: 26 });
});
