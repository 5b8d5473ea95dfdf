import { expect, test } from 'vitest';
import { grants, lasting, mod, play } from '../../../test/simulation/playground.js';

const ticking = (rest: object) => ({ duration: 6, period: 2, modifiers: [mod('Score', 1)], ...rest });
const unless = (tag: string) => ({ type: 'TargetTagRequirements', ongoing: { ignore: [tag] } });

test('a tick that is due at the instant of expiry fires first', async () => {
  const { apply, step, value, system } = await play({ effects: { Tick: ticking({}) } });
  apply('Tick');
  step(6);
  expect([value('Score'), system().effects]).toEqual([4, []]);
});

test.for([
  ['Refresh', 6],
  ['NeverRefresh', 5],
  ['Extend', 11],
] as const)('a further stack under %s leaves %d seconds', async ([durationPolicy, remaining]) => {
  const { apply, step, system } = await play({
    effects: { Tick: ticking({ stacking: { durationPolicy } }) },
  });
  apply('Tick');
  step(1);
  apply('Tick');
  expect(system().effects).toMatchObject([{ stacks: 2, remaining }]);
});

test.for([
  ['NeverReset', [1, 2, 2]],
  ['ResetPeriod', [1, 1, 2]],
  ['ExecuteAndResetPeriod', [2, 2, 3]],
] as const)(
  'an inhibited effect resumes its ticks as %s says',
  async ([periodInhibitionPolicy, expected]) => {
    const { apply, send, step, value } = await play({
      effects: { Tick: ticking({ periodInhibitionPolicy, components: [unless('State.A')] }) },
    });
    apply('Tick');
    send('addTag', { tag: 'State.A' });
    step(3);
    send('removeTag', { tag: 'State.A' });
    expect([0, 1, 1].map((seconds) => (step(seconds), value('Score')))).toEqual(expected);
  },
);

test('a live modifier follows its source and keeps its last value, and a snapshot does neither', async () => {
  const { apply, set, value, world } = await play({
    effects: {
      Link: lasting(
        mod('Score', { attribute: 'Power' }),
        mod('Shield', { attribute: 'Power', snapshot: true }),
      ),
    },
  });
  apply('Link', { source: 'b' });
  set('Power', 25, 'b');
  world.run({ type: 'destroyActor', actor: 'b' });
  world.run({ type: 'spawnActor', id: 'b', class: 'Hero' });
  set('Power', 99, 'b');
  expect([value('Score'), value('Shield')]).toEqual([25, 10]);
});

test('live modifiers that feed each other settle, and go without a trace', async () => {
  const { apply, remove, value, heard } = await play({
    effects: { Loop: lasting(mod('Score', { attribute: 'Power' }), mod('Power', { attribute: 'Score' })) },
  });
  apply('Loop');
  expect(value('Power')).toBeGreaterThan(10);
  expect(heard('limit-exceeded')).toEqual([]);
  remove('Loop');
  expect([value('Power'), value('Score')]).toEqual([10, 0]);
});

test.for<[string, object]>([
  ['applies itself', { components: [{ type: 'AdditionalEffects', onApplication: ['Loop', 'Loop'] }] }],
  ['inhibits itself', { duration: 'Infinite', components: [grants('State.A'), unless('State.A')] }],
])('an effect that %s is cut short and reported', async ([, Loop]) => {
  const { apply, remove, heard, system } = await play({ effects: { Loop } });
  apply('Loop');
  expect(heard('limit-exceeded')).toMatchObject([{ chain: ['applyEffect', 'Loop'] }]);
  remove('Loop');
  expect(system().tags).toEqual({});
});

test('an effect that denies overflow stays while any feature asks for it', async () => {
  const feature = {
    definitions: { actions: [{ type: 'AddAbilities', actorClass: 'Hero', effects: ['Aura'] }] },
  };
  const { simulation, value } = await play(
    { effects: { Aura: { ...lasting(mod('Score', 1)), stacking: { limit: 1, denyOverflow: true } } } },
    { features: { One: feature, Two: feature } },
  );
  simulation.activate('One');
  simulation.activate('Two');
  simulation.deactivate('One');
  expect(value('Score')).toBe(1);
  simulation.deactivate('Two');
  expect(value('Score')).toBe(0);
});
