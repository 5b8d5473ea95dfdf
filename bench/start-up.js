import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, atMost, describe } from './support/measure.js';
import { Scope } from './support/scope.js';
import { call, startGameplane } from './support/servers.js';

export async function run(scope) {
  const side = (count) => {
    const project = writeProject(scope.folder(), count);
    return () => Scope.around((round) => timeStart(round, project, count));
  };
  const { one, few, many } = await alternate(
    { one: side(1), few: side(100), many: side(1000) },
    { warmUp: 1, rounds: 5 },
  );
  return {
    title: 'from the start of the process to /readyz, with every feature Active',
    rows: {
      // Shows how much of each figure is the fixed cost of loading the program.
      '1 feature': describe(one, 'ms'),
      '100 features': describe(few, 'ms'),
      '1,000 features': describe(many, 'ms'),
    },
    checks: [atMost(many.median / few.median, 12, 'x')],
  };
}

async function timeStart(scope, project, count) {
  const startedAtMs = performance.now();
  const url = await startGameplane(scope, ['--project', project]);
  const elapsedMs = performance.now() - startedAtMs;
  const { items } = JSON.parse(await call('GET', `${url}/v1/features?state=Active&limit=${count}`));
  if (items.length !== count) throw new Error(`Only ${items.length} of ${count} features became Active`);
  return elapsedMs;
}

/** Each feature needs up to three earlier ones, and declares tags and actions. */
function writeProject(root, count) {
  for (let index = 0; index < count; index += 1) {
    const name = `Feature${index}`;
    const folder = join(root, 'Plugins', 'GameFeatures', name);
    const needs = new Set(index === 0 ? [] : [2, 3, 7].map((divisor) => Math.floor(index / divisor)));
    const descriptor = {
      ExplicitlyLoaded: true,
      BuiltInInitialFeatureState: 'Active',
      Plugins: Array.from(needs, (need) => ({ Name: `Feature${need}`, Enabled: true, Activate: true })),
    };
    const definitions = [
      `tags: [${name}.Ready, ${name}.Status.Boosted, ${name}.Status.Slowed]`,
      'actions:',
      `  - { type: External, class: AddWidgets, properties: { Layout: /${name}/HUD } }`,
      `  - { type: External, class: AddInput, properties: { Mapping: /${name}/Input } }`,
    ];
    mkdirSync(join(folder, 'Content'), { recursive: true });
    writeFileSync(join(folder, `${name}.uplugin`), JSON.stringify(descriptor));
    writeFileSync(join(folder, 'Content', `${name}.gameplay.yaml`), definitions.join('\n'));
  }
  return root;
}
