import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inspectFormula } from '../../src/engine/formulas/formula.js';
import { mod, play, score } from '../simulation/playground.js';
import { SCALE, SEED } from './dice.js';

const { formula } = fc.letrec<{ formula: string }>((tie) => {
  const inner = tie('formula');
  const operator = fc.constantFrom(...'+ - * / % < >= == != && ||'.split(' '));
  return {
    formula: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(...'0 1 2.5 1e308 5e-324 true level stacks random() target.Power'.split(' ')),
      fc.tuple(inner, operator, inner).map((parts) => `(${parts.join(' ')})`),
      fc.tuple(fc.constantFrom('-', '!', 'sqrt', 'round', 'abs'), inner).map(([name, a]) => `${name}(${a})`),
      fc.tuple(fc.constantFrom('pow', 'min'), inner, inner).map(([name, a, b]) => `${name}(${a}, ${b})`),
      fc.tuple(inner, inner, inner).map(([a, b, c]) => `(${a} ? ${b} : ${c})`),
      inner.map((a) => `curve('Levels.Up', ${a})`),
    ),
  };
});
const piece = fc.constantFrom(
  ...'( ) [ ] , ; . ?. ? : \' " \\ ~ ^ ** = e 0x 1 - this null vars source max constructor é 💥 \n \0'.split(
    ' ',
  ),
  ' ',
);
const mistyped = fc
  .tuple(formula, fc.nat(), fc.nat(3), fc.array(piece, { maxLength: 3 }))
  .map(([text, at, cut, pieces]) =>
    text
      .split('')
      .toSpliced(at % text.length, cut, ...pieces)
      .join(''),
  );
const soup = fc.array(piece, { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));
const drawnOut = fc.tuple(soup, formula).map(([start, end]) => start.repeat(1900 / start.length) + end);

function complaintAbout(text: string): string | undefined {
  try {
    return void inspectFormula(text);
  } catch (thrown) {
    return (thrown as Error).message;
  }
}

it('compiles any text, or says where it is wrong', () => {
  const property = fc.property(fc.oneof(mistyped, soup, drawnOut), (text) => {
    const complaint = complaintAbout(text);
    if (complaint === undefined) return;
    expect(complaint).toMatch(/^At character [1-9]\d*: \S/);
    expect(Number(/\d+/.exec(complaint))).toBeLessThanOrEqual(text.length + 1);
  });
  fc.assert(property, { seed: SEED, numRuns: 3000 * SCALE });
});

it.each([
  ['1 + levl', 5],
  ['max(1, flor(2))', 8],
  ['1 + 2 ^ (3)', 7],
  ['2 * ~1', 5],
  ['level 2 + 1', 7],
  ['1 + clamp(1)', 5],
  ['1 + sourceHasTag(2)', 18],
  ['(1 + 2', 7],
  ['1 # 2', 3],
])('finds the fault of %s at character %d', (text, place) => {
  expect(complaintAbout(text)).toContain(`At character ${place}:`);
});

it('knows a decimal comma, and bounds nesting', () => {
  const nested = (depth: number) => `${'('.repeat(depth)}1${')'.repeat(depth)}`;
  expect(complaintAbout('1,5 * level')).toContain('not a comma');
  expect([64, 65].map((depth) => complaintAbout(nested(depth)))).toEqual([
    undefined,
    expect.stringContaining('nest 64'),
  ]);
});

const expectFinite = (value: unknown) =>
  JSON.stringify(value, (key, inner) => {
    if (typeof inner === 'number' && !Number.isFinite(inner)) throw new Error(`${key} is ${inner}`);
    return inner;
  });

it('lets no formula put a number that is not finite in a reply, an event or a world', async () => {
  const property = fc.asyncProperty(formula, async (text) => {
    const magnitude = { formula: text };
    const { world, apply, activate, step, set, system } = await play({
      curveTables: { Levels: { rows: { Up: { 0: -1e308, 10: 1e308 } }, interpolation: 'Cubic' } },
      effects: {
        Instant: { modifiers: [mod('Score', magnitude), mod('Damage', magnitude)] },
        Lasting: {
          duration: 1,
          modifiers: [mod('Score', magnitude), mod('Score', magnitude, 'MultiplyCompound')],
        },
        Timed: { duration: magnitude },
        Periodic: { duration: 1, period: 0.5, modifiers: [mod('Shield', magnitude)] },
      },
      abilities: {
        Scoring: { steps: [score(text)] },
        Waiting: { steps: [{ type: 'WaitDelay', seconds: magnitude }] },
        Repeating: {
          steps: [{ type: 'Repeat', count: magnitude, steps: [{ type: 'WaitDelay', seconds: 1 }] }],
        },
      },
    });
    const tasks = [{ type: 'SelectActors' }, { type: 'SortByFormula', formula: text }];
    expectFinite([
      ['Instant', 'Lasting', 'Lasting', 'Timed', 'Periodic'].map((effect) => apply(effect)),
      ['Scoring', 'Waiting', 'Repeating'].map((ability) => activate(ability)),
      world.run({ type: 'requestTargets', source: 'a', tasks }),
      [set('Power', 0), system(), world.snapshot()],
      [step(2), system(), world.snapshot(), world.takeEvents()],
    ]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 100 * SCALE });
});
