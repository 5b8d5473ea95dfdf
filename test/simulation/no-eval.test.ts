// It uses the build, since only a process of its own can forbid generated code, as a page's CSP does.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

const PROGRAM = `
  import { Simulation } from '${new URL('../../dist/src/engine/index.js', import.meta.url).href}';
  const world = (await Simulation.create({})).createWorld();
  const replies = [
    { type: 'spawnActor', id: 'a', class: 'Actor', velocity: { y: 2, x: 1 }, facts: { ready: true } },
    { type: 'updateActor', team: 1, actor: 'a', collider: { shape: 'sphere', radius: 1 }, tags: undefined },
    { type: 'step', seconds: 1 },
    { type: 'requestTargets', source: 'a', tasks: [{ type: 'SelectSourceActor' }] },
    { type: 'updateActor', actor: 'a', locaton: {} },
  ].map(world.attempt);
  console.log(JSON.stringify({ replies, events: world.takeEvents() }));
`;

const outputWith = (...flags: string[]) =>
  execFileSync(process.execPath, [...flags, '--input-type=module', '-e', PROGRAM], { encoding: 'utf8' });

test('commands are answered alike where code may not be generated', () => {
  const output = outputWith('--disallow-code-generation-from-strings');

  expect(JSON.parse(output).replies.map(({ ok }) => ok)).toEqual([true, true, true, true, false]);
  expect(output).toBe(outputWith());
});
