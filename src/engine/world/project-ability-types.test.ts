import { expect, test } from 'vitest';
import { lasting, mod, play, score } from '../../../test/simulation/playground.js';

test("a project's magnitude and execution read both parties and their params", async () => {
  const { apply, set, value } = await play(
    {
      effects: {
        Hit: {
          modifiers: [mod('Shield', { custom: 'Times', params: { by: 3 } })],
          executions: [{ custom: 'Copy' }],
        },
      },
    },
    {
      code({ addMagnitude, addExecution }) {
        addMagnitude({
          name: 'Times',
          calculate: ({ by }, { source }) => Number(by) * source.attribute('power'),
        });
        addExecution({
          name: 'Copy',
          execute: (_params, { target }) => [{ attribute: 'score', magnitude: target.base('Shield') + 1 }],
        });
      },
    },
  );
  set('Power', 2, 'b');
  apply('Hit', { source: 'b' });
  expect([value('Shield'), value('Score')]).toEqual([6, 7]);
});

test("a project's effect component may refuse, and hears of the start and the end", async () => {
  const log: unknown[] = [];
  const { apply, remove } = await play(
    { effects: { Aura: { ...lasting(), components: [{ type: 'Picky' }] } } },
    {
      code: ({ addEffectComponent }) =>
        addEffectComponent({
          name: 'Picky',
          canApply: (_params, { level }) => level > 1 || 'it is too weak',
          onApplied: (_params, { effect }) => void log.push(effect),
          onRemoved: (_params, { expired }) => void log.push(expired),
        }),
    },
  );
  expect(apply('Aura')).toMatchObject({
    error: { reason: 'Custom', detail: 'Aura was refused: it is too weak.' },
  });
  apply('Aura', { level: 2 });
  remove('Aura');
  expect(log).toEqual(['Aura', false]);
});

test("a project's attribute hook shapes the base within its bounds, and hears of the change", async () => {
  const log: number[][] = [];
  const { set } = await play(
    { attributes: { Score: { max: 10, hooks: [{ type: 'Double' }] } } },
    {
      code: ({ addAttributeHook }) =>
        addAttributeHook({
          name: 'Double',
          beforeBaseChange: (_params, { value }) => value * 2,
          afterChange: (_params, { previous, value }) => void log.push([previous, value]),
        }),
    },
  );
  set('Score', 2);
  set('Score', 8);
  expect(log).toEqual([
    [0, 4],
    [4, 10],
  ]);
});

test("a project's step sets a variable and waits", async () => {
  const { activate, step, value } = await play(
    { abilities: { Cast: { steps: [{ type: 'Ponder', variable: 'n' }, score('vars.n')] } } },
    {
      code: ({ addAbilityStep }) =>
        addAbilityStep({
          name: 'Ponder',
          run: (_params, { setVar }) => (setVar('n', 7), { waitSeconds: 2 }),
        }),
    },
  );
  activate('Cast');
  expect([1, 1].map((seconds) => (step(seconds), value('Score')))).toEqual([0, 7]);
});

test("a project's step that activates its own ability is cut short before the stack runs out", async () => {
  const { activate, heard, system } = await play(
    { abilities: { Cast: { retrigger: true, steps: [{ type: 'Again' }] } } },
    {
      code: ({ addAbilityStep }) =>
        addAbilityStep({
          name: 'Again',
          run: (_params, { world, ability, avatar }) =>
            void world.run({ type: 'activateAbility', actor: avatar, ability }),
        }),
    },
  );
  activate('Cast');
  expect([heard('limit-exceeded').length, system().abilities[0]?.active]).toEqual([1, false]);
});
