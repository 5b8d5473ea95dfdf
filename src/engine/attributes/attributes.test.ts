import { expect, test } from 'vitest';
import { lasting, mod, play } from '../../../test/simulation/playground.js';

test('modifiers combine by operation, then by channel', async () => {
  const { apply, value } = await play({
    effects: {
      All: lasting(
        mod('Power', 2),
        mod('Power', 1.5, 'Multiplicitive'),
        mod('Power', 1.5, 'MultiplyAdditive'),
        mod('Power', 4, 'DivideAdditive'),
        mod('Power', 3, 'MultiplyCompound'),
        mod('Power', 1, 'AddFinal'),
        mod('Power', 10, 'MultiplyAdditive', 1),
      ),
    },
  });
  apply('All');
  expect(value('Power')).toBe(190);
});

test('the oldest override wins, and a divisor of zero counts as one', async () => {
  const { apply, remove, value } = await play({
    effects: {
      Old: lasting(mod('Power', 1, 'Override')),
      New: lasting(mod('Power', 2, 'Override'), mod('Health', 0, 'DivideAdditive')),
    },
  });
  apply('Old');
  apply('New');
  expect([value('Power'), value('Health')]).toEqual([1, 100]);
  remove('Old');
  expect(value('Power')).toBe(2);
});

test('a bound that falls takes base and current with it, for good', async () => {
  const { apply, remove, system } = await play({ effects: { Frail: lasting(mod('MaxHealth', -40)) } });
  apply('Frail');
  remove('Frail');
  expect(system().attributes).toMatchObject({
    MaxHealth: { current: 100 },
    Health: { base: 60, current: 60 },
  });
});

test('a meta attribute is spent in order, and each fall to the minimum is told once', async () => {
  const { apply, set, value, heard } = await play({ effects: { Hit: { modifiers: [mod('Damage', 70)] } } });
  set('Shield', 30);
  apply('Hit');
  expect(['Shield', 'Health', 'Damage'].map((name) => value(name))).toEqual([0, 60, 0]);
  apply('Hit', { source: 'b' });
  apply('Hit');
  expect(heard('gameplay-event')).toMatchObject([{ tag: 'Event.Death', instigator: 'b' }]);
});

test('a base whose current value would not be finite is refused, unless a bound holds it', async () => {
  const { apply, set, system } = await play({
    effects: {
      Double: lasting(mod('Power', 2, 'MultiplyCompound'), mod('Health', 2, 'MultiplyCompound')),
      Surge: { modifiers: [mod('Score', 1), mod('Power', 1e308)] },
    },
  });
  apply('Double');
  expect(apply('Surge')).toMatchObject({ error: { reason: 'NotFinite' } });
  expect([set('Power', 1e308).ok, set('Health', 1e308).ok]).toEqual([false, true]);
  expect(system().attributes).toMatchObject({ Power: { base: 10, current: 20 }, Score: { base: 0 } });
});

test('an attribute explains its modifiers and its clamp', async () => {
  const { apply, world } = await play({
    effects: { Vigour: { ...lasting(mod('Health', 5)), stacking: {} } },
  });
  apply('Vigour', { source: 'b', stacks: 2 });
  expect(world.read({ type: 'getAttribute', actor: 'a', attribute: 'health' })).toMatchObject({
    current: 100,
    unclamped: 110,
    modifiers: [{ effect: 'Vigour', source: 'b', op: 'AddBase', magnitude: 5, stacks: 2, value: 10 }],
    clamp: { max: 100, maxAttribute: 'MaxHealth', applied: 'max' },
  });
});

test("an actor that loses its own system lends its loose tags to its player state's", async () => {
  const actions = [{ type: 'AddAbilities', actorClass: 'Pawn', attributeSets: ['Stats'] }];
  const { simulation, world, system } = await play({}, { features: { Kit: { definitions: { actions } } } });
  simulation.activate('Kit');
  world.run({ type: 'spawnActor', id: 'soul', class: 'Soul' });
  world.run({ type: 'spawnActor', id: 'pawn', class: 'Pawn', tags: ['State.A'] });
  world.run({ type: 'updateActor', actor: 'pawn', playerState: 'soul' });
  expect(system('soul').tags).toEqual({});
  simulation.deactivate('Kit');
  expect(system('pawn')).toMatchObject({ owner: 'soul', tags: { 'State.A': 1 } });
});
