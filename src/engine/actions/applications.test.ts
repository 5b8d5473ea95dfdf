import { expect, test } from 'vitest';
import { Simulation, type ProjectRegistry, type SimulatedWorld } from '../index.js';

const place = (...actors: object[]) => ({ type: 'AddActors', actors });
const note = (text: string, rest = {}) => ({ type: 'Note', text, ...rest });

async function setUp(actions: object[], definitions: object = {}) {
  const log: string[] = [];
  const code = ({ addAction, addBehaviour }: ProjectRegistry) => {
    addAction<{ text: string; fails?: string; repeats?: number }>({
      name: 'Note',
      apply({ text, fails }) {
        if (fails === 'apply') throw new Error('No way up.');
        const loop: object[] = [];
        if (fails === 'loop') return (loop.push(loop), loop);
        return log.push(`apply ${text}`);
      },
      undo({ text, fails, repeats = 0 }, world) {
        if (fails === 'undo') throw new Error('No way down.');
        for (let round = 0; round < repeats; round += 1) world.run({ type: 'spawnActor', class: 'Pawn' });
        log.push(`undo ${text}`);
      },
    });
    addBehaviour({ name: 'Greet', onAdded: () => void log.push('greet') });
  };
  const simulation = await Simulation.create({
    code,
    definitions,
    features: { Mod: { definitions: { actions } } },
  });
  return { simulation, log, world: simulation.createWorld({ limits: { maxCommandWork: 20 } }) };
}

const dataOf = (world: SimulatedWorld, wanted: string) =>
  world.takeEvents().flatMap(({ type, data }) => (type === wanted ? [data] : []));

test('an action that throws has the finished ones undone in reverse', async () => {
  const { simulation, world, log } = await setUp([
    note('a'),
    place({ class: 'Pawn' }),
    note('b'),
    note('c', { fails: 'apply' }),
  ]);

  simulation.activate('Mod');

  expect(log).toEqual(['apply a', 'apply b', 'undo b', 'undo a']);
  expect(world.read({ type: 'getWorld' })).toMatchObject({ actorCount: 0, activeFeatures: [] });
  expect(dataOf(world, 'feature.failed')).toMatchObject([
    { error: { message: expect.stringContaining('No way up.') } },
  ]);
});

test('an action that returns a loop fails', async () => {
  const { simulation, world } = await setUp([note('a', { fails: 'loop' })]);
  simulation.activate('Mod');
  expect(dataOf(world, 'feature.failed')).toMatchObject([
    { error: { message: expect.stringContaining('JSON') } },
  ]);
});

test('teardown goes on past an undo that throws, and has no budget', async () => {
  const { simulation, world, log } = await setUp([note('a', { repeats: 50 }), note('b', { fails: 'undo' })]);
  simulation.activate('Mod');

  simulation.deactivate('Mod');

  expect(log.at(-1)).toBe('undo a');
  expect(dataOf(world, 'action.undo-failed')).toHaveLength(1);
});

test('placing many actors is no runaway', async () => {
  const { simulation, log } = await setUp([place(...Array.from({ length: 50 }, () => ({ class: 'Host' })))], {
    actorClasses: { Host: { components: ['Manners'] } },
    componentClasses: { Manners: { behaviour: { type: 'Greet' } } },
  });
  simulation.activate('Mod');
  expect(log).toHaveLength(50);
});

const experiences = {
  Old: { features: ['Mod'], actions: [place({ id: 'flag', class: 'Pawn' })] },
  New: { actions: [place({ id: 'flag', class: 'HUD' }, { id: 'gate', class: 'HUD' })] },
  Broken: { actions: [place({ class: 'HUD' }), note('x', { fails: 'apply' })] },
};

test('an experience that fails leaves the old one and its placed actors as they were', async () => {
  const { world } = await setUp([place({ id: 'gate', class: 'Pawn' })], { experiences });
  world.run({ type: 'setExperience', experience: 'Old' });
  for (const actor of ['flag', 'gate']) world.run({ type: 'updateActor', actor, team: 2 });
  const before = world.read({ type: 'getScene' });
  world.takeEvents();

  const outcome = world.attempt({ type: 'setExperience', experience: 'Broken' });

  expect(outcome).toMatchObject({ error: { code: 'experience_failed' } });
  expect(world.read({ type: 'getScene' })).toEqual(before);
  expect(dataOf(world, 'experience.state-changed').map(({ state }) => state)).toEqual([
    'Loading',
    'LoadingGameFeatures',
    'ExecutingActions',
    'Failed',
  ]);
});

test('the next experience may place actors under the ids that the old one and its features use', async () => {
  const { world } = await setUp([place({ id: 'gate', class: 'Pawn' })], { experiences });
  world.run({ type: 'setExperience', experience: 'Old' });

  world.run({ type: 'setExperience', experience: 'New' });

  expect(world.read({ type: 'listActors' })).toMatchObject({ items: [{ class: 'HUD' }, { class: 'HUD' }] });
});
