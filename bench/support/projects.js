import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each feature needs up to three earlier ones, unless they stand alone, and declares tags and actions. */
export function writeFeatures(root, count, { standAlone = false } = {}) {
  for (let index = 0; index < count; index += 1) {
    const name = `Feature${index}`;
    const folder = join(root, 'Plugins', 'GameFeatures', name);
    const needs = new Set(
      index === 0 || standAlone ? [] : [2, 3, 7].map((divisor) => Math.floor(index / divisor)),
    );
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
