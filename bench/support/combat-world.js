// A world on the engine alone, full of fighters that each have 8 attributes, 4 abilities and 2 effects.
import { valueOf } from '../../dist/src/engine/kernel/result.js';
import { linkProject } from '../../dist/src/engine/world/link-project.js';
import { finish } from '../../dist/src/engine/world/simulation.js';
import { saveChanges, startWorld, TICK_RATE } from './engine-world.js';

export { TICK_RATE };
export const POISON_DAMAGE = 0.375;
const ABILITIES = ['Strike', 'Block', 'Dash', 'Shout'];
const ATTRIBUTES = ['Health', 'MaxHealth', 'Mana', 'MaxMana', 'Shield', 'Armour', 'Power', 'Speed'];
// A prime, so that a walk in such strides meets every fighter once, and not in the order of memory.
const STRIDE = 7919;

function definitionsWith(periodSeconds) {
  const speedChange = (duration, magnitude, tag) => ({
    duration,
    modifiers: [{ attribute: 'Speed', op: 'AddBase', magnitude }],
    components: [{ type: 'TargetTags', tags: [tag] }],
  });
  const attributes = ATTRIBUTES.map((name) => [name, name === 'Health' ? { min: 0, max: 'MaxHealth' } : {}]);
  return {
    tags: ['Status.Hasted', 'Status.Slowed'],
    attributeSets: { Combat: { attributes: Object.fromEntries(attributes) } },
    abilities: Object.fromEntries(ABILITIES.map((name) => [name, { steps: [{ type: 'Commit' }] }])),
    effects: {
      Haste: speedChange(1_000_000.5, 12.5, 'Status.Hasted'),
      Slow: speedChange(0.5, -7.25, 'Status.Slowed'),
      Regeneration: {
        duration: 1_000_000.5,
        period: periodSeconds,
        modifiers: [{ attribute: 'Health', op: 'AddBase', magnitude: 0.125 }],
      },
      Poison: {
        duration: 1_000_000.5,
        period: periodSeconds,
        executeOnApplication: false,
        modifiers: [{ attribute: 'Health', op: 'AddBase', magnitude: -POISON_DAMAGE }],
      },
    },
    actorClasses: {
      Fighter: { extends: 'Character', abilitySystem: { attributeSets: ['Combat'], abilities: ABILITIES } },
    },
  };
}

export class CombatWorld {
  #world;
  #counts = new Map();
  fighters = 0;

  /** `periodSeconds` is that of each fighter's periodic effect. */
  static async create(periodSeconds, options) {
    const { content } = await linkProject({ definitions: definitionsWith(periodSeconds) });
    return new CombatWorld(content, options);
  }

  /** Events are counted, unless `onEvent` takes them. */
  constructor(content, { onEvent, durable = false } = {}) {
    const count = ({ type }) => this.#counts.set(type, this.countOf(type) + 1);
    this.#world = startWorld(content, onEvent ?? count, { durable });
  }

  save() {
    return saveChanges(this.#world);
  }

  run(command) {
    return valueOf(finish(this.#world.perform(command, true)));
  }

  readActor(actor) {
    return valueOf(this.#world.read({ type: 'getActor', actor }));
  }

  /** How many events of this type there have been. */
  countOf(type) {
    return this.#counts.get(type) ?? 0;
  }

  /** With no effects yet. */
  spawn(fighters) {
    this.fighters = fighters;
    for (let index = 0; index < fighters; index += 1) {
      const values = ATTRIBUTES.map((name) => [name, (name === 'MaxHealth' ? 1e6 : 50) + index + 0.3]);
      const place = { location: { x: index + 0.5, y: 0.5, z: 0.5 }, attributes: Object.fromEntries(values) };
      this.run({ type: 'spawnActor', id: `fighter-${index}`, class: 'Fighter', ...place });
    }
  }

  /** Takes half a second of world time, over which it spreads the fighters' periods. */
  populate(fighters) {
    this.spawn(fighters);
    this.forEachFighter((actor) => {
      for (const effect of ['Haste', 'Regeneration']) this.run({ type: 'applyEffect', actor, effect });
      this.run({ type: 'step', seconds: 0.5 / fighters });
    });
  }

  forEachFighter(visit) {
    for (const index of inStrides(this.fighters)) visit(`fighter-${index}`);
  }
}

export function* inStrides(count) {
  for (let turn = 0; turn < count; turn += 1) yield (turn * STRIDE) % count;
}
