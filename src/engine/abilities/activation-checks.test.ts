import { expect, test } from 'vitest';
import { grants, mod, play } from '../../../test/simulation/playground.js';

const COMMIT = { type: 'Commit' };
const effects = {
  Cost: { modifiers: [mod('Power', -6)] },
  Rest: { duration: 3, components: [grants('State.A')] },
};

test('every reason against an activation is listed, in order, with what is behind it', async () => {
  const { activate, step, world } = await play({
    effects,
    abilities: {
      Cast: {
        cost: 'Cost',
        cooldown: 'Rest',
        activationBlockedTags: ['State.A'],
        canActivate: { formula: 'source.Power > 5' },
        steps: [COMMIT, { type: 'WaitDelay', seconds: 5 }],
      },
    },
  });
  activate('Cast');
  step(1);
  expect(world.read({ type: 'canActivateAbility', actor: 'a', ability: 'Cast' })).toMatchObject({
    canActivate: false,
    reasons: [
      { reason: 'Cooldown', tag: 'State.A', remaining: 2 },
      { reason: 'Cost', attribute: 'Power', cost: 6, available: 4 },
      { reason: 'TagsBlocked', tag: 'State.A' },
      { reason: 'Custom' },
      { reason: 'AlreadyActive' },
    ],
  });
});

test('a commit that can no longer be paid starts no cooldown', async () => {
  const { activate, set, step, system, heard } = await play({
    effects,
    abilities: {
      Cast: { cost: 'Cost', cooldown: 'Rest', steps: [{ type: 'WaitDelay', seconds: 1 }, COMMIT] },
    },
  });
  activate('Cast');
  set('Power', 5);
  step(1);
  expect([system().effects, heard('ability.ended')]).toMatchObject([[], [{ cancelled: true }]]);
});

test('a condition that lacks its set-by-caller value does not hold', async () => {
  const { activate } = await play({
    abilities: { Cast: { canActivate: { formula: "setByCaller('Data.N') < 5" } } },
  });
  expect(activate('Cast')).toMatchObject({
    error: { reason: 'Custom', detail: expect.stringContaining('needs a value') },
  });
  expect(activate('Cast', { setByCaller: { 'Data.N': 1 } }).ok).toBe(true);
});

test('a random cost takes no more than was found affordable', async () => {
  const { activate, set, value } = await play({
    effects: {
      Cost: { modifiers: [mod('Power', { formula: '-20 * random()' })] },
      Rest: { ...effects.Rest, duration: { formula: 'random()' }, components: [grants('State.A')] },
    },
    abilities: {
      Cast: { cost: 'Cost', cooldown: 'Rest', steps: [COMMIT, { type: 'RemoveEffects', queries: [{}] }] },
      Shuffle: { steps: [{ type: 'Set', variable: 'n', formula: 'random()' }] },
    },
  });
  const left = Array.from(
    { length: 40 },
    () => (set('Power', 10), activate('Shuffle'), activate('Cast'), value('Power') ?? NaN),
  );
  expect(Math.min(...left)).toBeGreaterThanOrEqual(0);
  expect(Math.min(...left)).toBeLessThan(10);
});
