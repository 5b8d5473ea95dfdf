import { expect, test } from 'vitest';
import { Dice } from '../../../test/fixtures/dice.js';
import { lasting, mod, play } from '../../../test/simulation/playground.js';

const TICKS = { Bleed: ['Health', -1.5], Burn: ['Damage', 2], Wither: ['MaxHealth', -0.25] } as const;

function definitionsWith(write: (magnitude: number) => unknown) {
  const components = [{ type: 'TargetTagRequirements', ongoing: { ignore: ['State.A'] } }];
  const periodic = Object.entries(TICKS).map(([name, [attribute, magnitude]]) => [
    name,
    {
      ...lasting(mod(attribute, write(magnitude))),
      period: 0.25,
      stacking: { limit: 3, periodPolicy: 'NeverReset' },
      cues: ['State.B'],
      components,
    },
  ]);
  // A further stack captures its modifiers again, and so can bring one that it lacked.
  const ward = { ...lasting({ ...mod('Health', 7), targetTags: { require: ['State.B'] } }), stacking: {} };
  return { effects: { ...Object.fromEntries(periodic), Ward: ward } };
}

test('a fixed amount ticks just as a formula of it does, whatever changes in between', async () => {
  const fixed = await play(definitionsWith((magnitude) => magnitude));
  const worked = await play(definitionsWith((magnitude) => ({ formula: String(magnitude) })));
  const dice = new Dice(1);
  let ticks = 0;
  for (let round = 0; round < 1500; round += 1) {
    const [effect, actor] = [dice.pick([...Object.keys(TICKS), 'Ward', 'Ward']), dice.pick(['a', 'a', 'b'])];
    const command = dice.pick([
      { type: 'applyEffect', actor, effect, source: dice.pick(['a', 'b']) },
      { type: 'applyEffect', actor, effect },
      { type: 'removeEffects', actor, query: { effect } },
      { type: dice.pick(['addTag', 'removeTag']), actor, tag: dice.pick(['State.A', 'State.B']) },
      { type: 'updateActor', actor, attributes: { MaxHealth: 100, Health: 100, Shield: 3 } },
      dice.pick([
        { type: 'destroyActor', actor: 'b' },
        { type: 'spawnActor', id: 'b', class: 'Hero' },
      ]),
    ]);
    const [actual, expected] = [fixed, worked].map(({ world, step }) => {
      world.attempt(command);
      step(0.25);
      return world.takeEvents();
    });
    expect(actual, `round ${round}`).toEqual(expected);
    ticks += actual!.filter(({ type }) => type === 'effect.executed').length;
  }
  expect(ticks).toBeGreaterThan(1000);
});

test('a tick reaches an attribute that arrives between two, and not one that has left', async () => {
  const definitions = {
    attributeSets: { Frost: { attributes: { Chill: { initial: 50, max: 'Power' } } } },
    actions: [{ type: 'AddAbilities', actorClass: 'Hero', attributeSets: ['Frost'] }],
  };
  const { simulation, apply, step, value, heard } = await play(
    { effects: { Sap: { ...lasting(mod('Power', -1)), period: 1 } } },
    { features: { Winter: { definitions } } },
  );
  apply('Sap');
  step(1);
  simulation.activate('Winter');
  step(1);
  expect([value('Power'), value('Chill')]).toEqual([7, 7]);

  simulation.deactivate('Winter');
  step(1);
  expect(heard('attribute.changed').at(-1)).toMatchObject({ attribute: 'Power', current: 6 });
});
