import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { featureFiles, tempProject } from '../../../test/fixtures/temp-project.js';
import { Program } from '../../../test/support/program.js';
import { runScenario } from './run-scenario.js';

const SAMPLES = join(import.meta.dirname, '../../../examples/arena/Scenarios');

const GAME = `
tags: [Cooldown.Jab]
attributeSets:
  Body: { attributes: { Health: { initial: 100, min: 0 }, Armour: { initial: 0, min: 0 }, Harm: { meta: { subtractFrom: [Armour, Health] } } } }
effects:
  Hit: { modifiers: [{ attribute: Harm, magnitude: { formula: 10 * level } }] }
  Gamble: { modifiers: [{ attribute: Harm, magnitude: { formula: 'random() < 0.5 ? 100 : 0' } }] }
  Bleed: { duration: 9, period: 0.01, modifiers: [{ attribute: Harm, magnitude: 1 }] }
  Rest: { duration: 1, components: [{ type: TargetTags, tags: [Cooldown.Jab] }] }
abilities:
  Jab: { cooldown: Rest, steps: [{ type: Commit }, { type: ApplyEffect, effect: Hit, to: Targets }] }
  Kick: { steps: [{ type: ApplyEffect, effect: Hit, to: Targets }] }
actorClasses:
  Boxer: { abilitySystem: { attributeSets: [Body], abilities: [Jab] } }
`;
const BOXERS = 'actors: { a: { class: Boxer }, b: { class: Boxer } }\n';

async function run(scenario: string | Buffer, files = {}) {
  const root = tempProject({ 'Content/Game.gameplay.yaml': GAME, 'S.yaml': scenario, ...files });
  const { exitCode, report, problems = [] } = await runScenario(join(root, 'S.yaml'), { json: true });
  return {
    exitCode,
    problems: problems.join('\n').replaceAll(`${root}/`, ''),
    ...JSON.parse(report ?? '{}'),
  };
}

it.each(readdirSync(SAMPLES))('finds that the sample scenario %s holds', async (name) => {
  const program = new Program(['simulate', join(SAMPLES, name)]);
  expect(await program.exited, program.stdout + program.stderr).toBe(0);
  expect(program.stdout).toMatch(/[1-9]\d* expectations?, 0 failed\n$/);
});

it('casts whenever the cooldown allows, at each level, and counts no overkill', async () => {
  const { figures } = await run(
    `${BOXERS}levels: [1, 3]\nstopAtDeathOf: b\ntimeline: [{ every: tick, actor: a, cast: Jab, target: b }]`,
  );

  expect(figures).toMatchObject([
    { level: 1, actor: 'a', dps: { mean: 100 / 9 }, timeToKill: null },
    { level: 1, actor: 'b', taken: { mean: 100 }, timeToKill: { mean: 9 } },
    { level: 3, actor: 'a', dealt: { mean: 100 }, dps: { mean: 100 / 3 } },
    { level: 3, actor: 'b', timeToKill: { mean: 3 } },
  ]);
});

it('ends a run at the very moment of a death, even between ticks', async () => {
  const { figures } = await run(`${BOXERS}stopAtDeathOf: b\ntimeline:
    - { actor: a, apply: Bleed, target: b }
    - { at: 0.505, actor: b, apply: Bleed, target: a }`);

  expect(figures).toMatchObject([{ taken: { mean: 49 } }, { timeToKill: { mean: 0.99 } }]);
});

it('honours until, a fixed level, extra abilities, several health attributes and __proto__', async () => {
  const { figures } = await run(`
levels: 5
health: [armour, health]
actors:
  __proto__: { class: Boxer, level: 2, abilities: Kick }
  constructor: { class: Boxer, attributes: { Armour: 30 } }
timeline: [{ at: 1, every: 0.5, until: 2, actor: __proto__, cast: kick, target: constructor }]`);

  expect(figures).toMatchObject([{ actor: '__proto__', dealt: { mean: 60 } }, { killed: 0 }]);
});

it('holds each seed to an expectation, or their mean, and takes no mean of a kill that may not come', async () => {
  const { exitCode, figures, verdicts } = await run(`${BOXERS}seeds: 40\nseconds: 1
timeline: [{ actor: a, apply: Gamble, target: b }]
expect:
  - { damage: a, is: 50, within: 25, average: true }
  - { damage: a, is: 50, within: 25 }
  - { timeToKill: b, atMost: 1, average: true }
  - { survives: b }`);
  const { killed } = figures[1];

  expect([exitCode, killed > 0, killed < 40]).toEqual([1, true, true]);
  expect(verdicts.map(({ line, misses }) => [line, misses.length])).toEqual([
    [6, 0],
    [7, 40],
    [8, 40 - killed],
    [9, killed],
  ]);
});

it.each([
  ['timeline: [{ actor: a, cast: Jab }, { at: 0.5, actor: a, cast: Jab }]', /^refused at 0.5 s/],
  ['timeline: [{ every: 1, actor: a, cast: Kick }]', /^refused each time.*not been granted/],
  ['timeline: [{ actor: a, cast: Jab, refused: Cooldown }]', /^accepted at 0 s/],
  ['expect: [{ has: Cooldown.Jab, of: a }]', /^no such tag/],
  [
    'stopAtDeathOf: b\ntimeline: [{ apply: Bleed, target: b }]\nexpect: [{ at: 5, lacks: Cooldown.Jab, of: a }]',
    /ended at 0.99 s/,
  ],
])('fails %s', async (text, actual) => {
  expect(await run(BOXERS + text)).toMatchObject({
    exitCode: 1,
    verdicts: [{ misses: [{ actual: expect.stringMatching(actual) }] }],
  });
});

it.each([
  ['timline: []', /^S.yaml:2: error: timline: Unknown field "timline". Did you mean "timeline"\?/],
  ['timeline:\n  - { actor: a, cast: Jabb }', /^S.yaml:3: error: timeline\[0\].cast: .*Did you mean "Jab"\?/],
  ['timeline: [{ actor: A, cast: Jab }]', /among the actors. Did you mean "a"\?/],
  ['timeline: [{ cast: Jab }]', /"cast" needs "actor"/],
  ['timeline: [{ actor: a, cast: Jab, apply: Hit }]', /exactly one of/],
  ['timeline: [{ actor: a, cast: Jab, stacks: 2 }]', /stacks: This has no meaning with "cast"/],
  ['timeline: [{ actor: a, cast: Jab, every: tik }]', /Did you mean "tick"\?/],
  ['timeline: [{ actor: a, cast: Jab, at: 61 }]', /ends at 60 s/],
  ['timeline: [{ command: { type: spawnActr } }]', /Did you mean "spawnActor"\?/],
  ['timeline: [{ command: { type: step, seconds: 1 } }]', /steps its own clock/],
  ['expect: [{ dps: a }]', /Give "is", "atLeast" or "atMost"/],
  ['expect: [{ survives: a, levels: 2 }]', /some of the scenario's levels: 1/],
  ['health: Helth', /Did you mean "Health"\?/],
  ['features: [Winter]', /no "Winter" among the features/],
  ['seeds: 9000\nlevels: [1, 2]', /10000 runs/],
  ['project: Content', /^S.yaml:2: .*defines nothing/],
  ['project: Nowhere', /^Nowhere: error: There is no such folder/],
  ['expect: [', /^S.yaml:2: error/],
])('refuses %s as wrong use', async (text, message) => {
  expect(await run(BOXERS + text)).toEqual({ exitCode: 2, problems: expect.stringMatching(message) });
});

it('refuses a player with no experience, and a project with a broken feature', async () => {
  expect((await run('actors:\n  a:')).problems).toMatch(/^S.yaml:2: error: actors.a: Give it a "class"/);
  expect((await run(BOXERS, featureFiles('Bad', { data: 'tags: 1' }))).problems).toMatch(
    /Bad.gameplay.yaml:1: error/,
  );
});

it('reads a scenario as Windows saves it', async () => {
  const text = `${BOXERS}timeline:\n  - { actor: a, cast: Jab, target: b }\n`;
  const saved = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');

  expect((await run(saved)).figures[0].dealt.mean).toBe(10);
});

it("says what the project's code threw, with no stack, and keeps what it prints out of the report", async () => {
  const root = tempProject({
    'Source/gameplay.js': `console.log('hello');
      export default ({ addBehaviour }) => addBehaviour({ name: 'Bomb', onAdded() { throw new Error('boom'); } });`,
    'Content/A.gameplay.yaml':
      'componentClasses: { Fuse: { behaviour: { type: Bomb } } }\nactorClasses: { Mine: { components: [Fuse] } }\nattributeSets: { A: { attributes: { Health: {} } } }',
    'S.yaml': 'actors: { a: { class: Mine } }',
  });
  const program = new Program(['simulate', 'S.yaml', '--json'], { cwd: root });

  expect([await program.exited, program.stdout]).toEqual([1, '']);
  expect(program.stderr).toMatch(/^(hello\n)+The world stopped: .*boom\n$/);
});
