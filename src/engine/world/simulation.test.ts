import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Simulation } from '../index.js';

interface ActorView {
  facts: object;
  components: [{ properties: object }];
  initStates: object;
}

const ROOT = new URL('../../../', import.meta.url);

test.for(['__proto__', 'constructor'])('%s is an ordinary name for anything in a world', async (name) => {
  const named = (value: unknown) => ({ [name]: value });
  const simulation = await Simulation.create({
    definitions: {
      actorClasses: named({ components: [name] }),
      componentClasses: named({
        properties: named(1),
        initState: { requires: { 'InitState.Spawned': { facts: [name] } } },
      }),
      dataRegistries: named({ rows: named(2) }),
      experiences: named({ features: [name] }),
    },
    features: named({}) as Record<string, object>,
  });
  const first = simulation.createWorld({ experience: name });
  const spawned = first.run({ type: 'spawnActor', id: name, class: name }) as ActorView;
  expect(Object.entries(spawned.initStates)).toMatchObject([[name, { state: null }]]);
  first.run({ type: 'updateActor', actor: name, facts: named(true) });

  const world = simulation.createWorld({ snapshot: JSON.parse(JSON.stringify(first.snapshot())) });

  const actor = world.read({ type: 'getActor', actor: name }) as ActorView;
  expect([actor.facts, actor.components[0].properties, actor.initStates].map(Object.entries)).toMatchObject([
    [[name, true]],
    [[name, 1]],
    [[name, { state: 'InitState.GameplayReady' }]],
  ]);
  expect(world.read({ type: 'getRegistryRow', registry: name, row: name })).toMatchObject({ value: 2 });
  expect(world.read({ type: 'getWorld' })).toMatchObject({ activeFeatures: [name] });
});

test('an oversized step stops with the time that it reached, and the next goes on', async () => {
  const world = (await Simulation.create({})).createWorld({ tickRate: 10, limits: { maxStepWork: 19 } });
  world.run({ type: 'spawnActor', id: 'a', class: 'Pawn', velocity: { x: 10 } });

  expect(world.attempt({ type: 'step', seconds: 60 })).toMatchObject({
    error: { code: 'step_limit', time: 1 },
  });
  world.run({ type: 'step', seconds: 0.5 });
  expect(world.read({ type: 'getActor', actor: 'a' })).toMatchObject({ location: { x: 15 } });
});

test('changing an event does not change the world', async () => {
  const world = (await Simulation.create({})).createWorld();
  world.run({ type: 'spawnActor', id: 'a', class: 'Pawn', location: { x: 1 } });

  (world.takeEvents()[0]!.data.location as { x: number }).x = 2;

  expect(world.read({ type: 'getActor', actor: 'a' })).toMatchObject({ location: { x: 1 } });
});

test('the built entry runs, and imports nothing of Node or the server', () => {
  const script = `const { Simulation } = await import('gameplane/engine');
    console.log((await Simulation.create({})).createWorld().run({ type: 'step', seconds: 2 }).time);`;
  const ran = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(ran.stdout).toBe('2\n');

  const files = new Set([new URL('dist/src/engine/index.js', ROOT).href]);
  const packages = new Set<string>();
  for (const file of files) {
    const source = readFileSync(new URL(file), 'utf8');
    for (const [, path = ''] of source.matchAll(
      /(?:^(?:import|export) (?:.* from )?|\bimport\()'([^']+)'/gm,
    )) {
      if (path.startsWith('.')) files.add(new URL(path, file).href);
      else packages.add(path);
    }
  }
  expect([...files].filter((file) => !file.includes('/dist/src/engine/'))).toEqual([]);
  expect([...packages].sort()).toEqual(['fastest-levenshtein', 'jsep', 'zod']);
});
