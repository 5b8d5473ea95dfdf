import { expect, test } from 'vitest';
import { mod, play } from '../../../test/simulation/playground.js';

test.for<[object, RegExp]>([
  [{ modifiers: [mod('Score', { attribute: 'Power', from: 'Targt' })] }, /magnitude\.from: .*Target/],
  [{ modifiers: [mod('Score', { attribute: 'Power', coeficient: 2 })] }, /Did you mean "coefficient"/],
  [{ modifiers: [mod('Score', { setByCaller: 'Data.N', default: 'one' })] }, /magnitude\.default: /],
  [{ modifiers: [mod('Score', { fromula: '1' })] }, /Did you mean "formula"/],
  [{ modifiers: [mod('Score', { valeu: 1 })] }, /Did you mean "value"/],
  [{ duration: { formula: 'levl' } }, /duration\.formula: .*Did you mean "level"/],
  [{ duration: 'Infinte' }, /Infinite/],
])('the mistake in %j is told for the kind of magnitude that was meant', ([Wrong, message]) =>
  expect(play({ effects: { Wrong } })).rejects.toThrow(message),
);

test('an attribute that a living source has lost reads as 0', async () => {
  const actions = [{ type: 'AddAbilities', actorClass: 'Pawn', attributeSets: ['Stats'] }];
  const Drain = { duration: 9, period: 1, modifiers: [mod('Score', { formula: 'source.Power' })] };
  const { simulation, world, apply, step, value } = await play(
    { effects: { Drain } },
    { features: { Kit: { definitions: { actions } } } },
  );
  simulation.activate('Kit');
  world.run({ type: 'spawnActor', id: 'pawn', class: 'Pawn' });
  apply('Drain', { source: 'pawn' });
  simulation.deactivate('Kit');
  step(1);
  expect(value('Score')).toBe(10);
});
