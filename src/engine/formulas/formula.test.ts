import { expect, test } from 'vitest';
import { mod, play } from '../../../test/simulation/playground.js';

const computing = (formula: string) =>
  play({
    curveTables: { Levels: { rows: { Up: { 0: 0, 10: 100 } } } },
    effects: { Compute: { modifiers: [mod('Score', { formula }, 'Override')] } },
  });

test.for<[string, number]>([
  ['1 + 2 * 3', 7],
  ['(1 + 2) * 3', 9],
  ['10 - 4 - 3', 3],
  ['24 / 4 / 2', 3],
  ['-2 * -3 + 7 % 4', 9],
  ['1 + 1 < 3 == 1', 1],
  ['1 || 0 && 0', 1],
  ['!0 + !5', 1],
  ['1 ? 2 : 0 ? 3 : 4', 2],
  ['0 ? 2 : 0 ? 3 : 4 + 1', 5],
  ['min(3, 1, 2) + max(3, 9) + clamp(50, 0, 20)', 30],
  ['floor(1.9) + ceil(1.1) + round(2.5) + abs(-4) + sqrt(9) + pow(2, 3)', 21],
  ['source.power * 100 + target.Power', 2010],
  ['level', 3],
  ["setByCaller('data.n') + curve('Levels.Up', 2.5)", 29],
  ["sourceHasTag('State') * 10 + targetHasTag('State')", 10],
  ["1 || setByCaller('State.B')", 1],
])('%s is %d', async ([formula, expected]) => {
  const { apply, set, value } = await computing(formula);
  set('Power', 20, 'b');
  apply('Compute', { source: 'b', level: 3, setByCaller: { 'Data.N': 4 }, context: { tags: ['State.A'] } });
  expect(value('Score')).toBe(expected);
});

test.for<[string, RegExp]>([
  ['levl', /Did you mean "level"/],
  ['Health', /source\.Health or target\.Health/],
  ['sorce.Health', /Did you mean "source"/],
  ['target.Helth', /Did you mean "Health"/],
  ['flor(1)', /Did you mean "floor"/],
  ["setByCaller('Data.M')", /Did you mean "Data.N"/],
  ["curve('Levels.Upp', 1)", /Did you mean "Levels.Up"/],
  ['targetHasTag(1)', /a name in quotes/],
  ['clamp(1, 2)', /takes 3 arguments, and has 2/],
  ['2 ^ 3', /Use pow/],
  ['1 2', /operator missing/],
  ['1 +', /The formula is wrong/],
  ['1e999', /not a finite number/],
  ['vars.x', /only in an ability's steps/],
  ['distance', /only in a targeting task/],
  ['process.exit(1)', /plain name/],
  ["constructor('return 1')", /no function "constructor"/],
  ['source.constructor.name', /plain name/],
  ['this', /one expression/],
])('%s is refused at load', ([formula, message]) => expect(computing(formula)).rejects.toThrow(message));

test.for(['1 / 0', 'sqrt(-1)', 'pow(10, 400)'])('%s refuses its effect as not finite', async (formula) => {
  const { apply, value } = await computing(formula);
  expect(apply('Compute')).toMatchObject({ error: { reason: 'NotFinite' } });
  expect(value('Score')).toBe(0);
});
