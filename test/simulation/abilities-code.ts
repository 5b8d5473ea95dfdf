import type { ProjectRegistry } from '../../src/engine/index.js';

/** One of each type that a project can add to the ability system. */
export function code(registry: ProjectRegistry): void {
  registry.addMagnitude({ name: 'Half', calculate: (_params, { source }) => source.attribute('Power') / 2 });
  registry.addExecution({
    name: 'Crit',
    execute: (_params, { random, source }) => [
      { attribute: 'Damage', magnitude: random() * source.base('Power') },
    ],
  });
  registry.addAttributeHook({
    name: 'Whole',
    beforeBaseChange: (_params, { value }) => Math.round(value),
    afterChange: (_params, { world, actor, value }) =>
      void world.run({ type: 'updateActor', actor, facts: { drained: value < 20 } }),
  });
  registry.addEffectComponent({
    name: 'Mark',
    canApply: (_params, { level }) => level < 3,
    onApplied: (_params, { world, target }) =>
      void world.run({ type: 'updateActor', actor: target.id, team: 1 }),
    onRemoved: (_params, { world, target }) =>
      void world.run({ type: 'updateActor', actor: target.id, team: 2 }),
  });
  registry.addAbilityStep({
    name: 'Dither',
    run: (_params, { random }) => (random() < 0.2 ? 'cancel' : { waitSeconds: random() }),
  });
}
