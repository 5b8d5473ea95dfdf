import { expect, test } from 'vitest';
import { Simulation } from '../index.js';

const pulse = {
  period: 0.001,
  executeOnApplication: false,
  modifiers: [{ attribute: 'Score', magnitude: 1 }],
};
const LIMITS = { maxStepWork: 20_000, maxOversizedStepWork: 1999 };

async function worldWith(effect: string, { actors = 1, ...fields }: Record<string, number> = {}) {
  const simulation = await Simulation.create({
    definitions: {
      attributeSets: { Tally: { attributes: { Score: { initial: 0 } } } },
      effects: { Endless: { ...pulse, duration: 'Infinite' }, Brief: { ...pulse, duration: 10 } },
      actorClasses: { Counter: { abilitySystem: { attributeSets: ['Tally'] } } },
    },
  });
  const world = simulation.createWorld({ limits: LIMITS });
  for (let count = 0; count < actors; count += 1) {
    world.run({ type: 'spawnActor', id: `a${count}`, class: 'Counter', ...fields });
    world.run({ type: 'applyEffect', actor: `a${count}`, effect });
  }
  return (seconds: number) => world.attempt({ type: 'step', seconds });
}

test('a step that its periodic effects would take past the budget stops early, and a shorter one goes on', async () => {
  const step = await worldWith('Endless');
  expect(step(1e6)).toMatchObject({ error: { code: 'step_limit', time: 2 } });
  expect(step(20)).toMatchObject({ value: { time: 22 } });
});

test.each<[string, string, Record<string, number>]>([
  ['expires', 'Brief', {}],
  ['goes with its actor', 'Endless', { lifespan: 10 }],
])('a long step is taken whole when its effect %s within the budget', async (_, effect, fields) => {
  expect((await worldWith(effect, fields))(1e6)).toMatchObject({ value: { time: 1e6 } });
});

test('timers that have each fired only a few times are not taken to go on', async () => {
  const step = await worldWith('Endless', { actors: 100 });
  expect(step(1e6)).toMatchObject({ error: { code: 'step_limit', time: 0.201 } });
});
