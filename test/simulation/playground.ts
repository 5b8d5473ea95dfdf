/** A small world for unit tests of the ability system: the heroes `a` and `b`, and whatever a test defines. */
import { Simulation, type ProjectData } from '../../src/engine/index.js';

export interface SystemView {
  owner: string;
  avatar: string | null;
  attributes: Record<string, { base: number; current: number }>;
  tags: Record<string, number>;
  effects: { handle: string; effect: string; stacks: number; remaining: number | null; inhibited: boolean }[];
  abilities: { ability: string; active: boolean }[];
}

type Definitions = Record<string, object>;

const ATTRIBUTES = {
  MaxHealth: { initial: 100, min: 1 },
  Health: { initial: 100, min: 0, max: 'MaxHealth', onMin: 'Event.Death' },
  Shield: { min: 0 },
  Damage: { meta: { subtractFrom: ['Shield', 'Health'] } },
  Power: { initial: 10 },
  Score: {},
};

export const mod = (attribute: string, magnitude: unknown, op = 'AddBase', channel = 0) => ({
  attribute,
  magnitude,
  op,
  channel,
});
export const lasting = (...modifiers: object[]) => ({ duration: 'Infinite', modifiers });
export const grants = (...tags: string[]) => ({ type: 'TargetTags', tags });

/** A step that adds to the owner's Score. */
export const score = (formula: string | number) => ({
  type: 'ApplyEffect',
  effect: 'AddScore',
  setByCaller: { 'Data.N': { formula } },
});

/** A hero has every ability of `definitions`, on Input.A. `attributes` are laid over the usual ones. */
export function projectOf({ attributes, ...definitions }: Definitions, rest: ProjectData = {}): ProjectData {
  const abilities = Object.keys(definitions.abilities ?? {}).map((ability) => ({
    ability,
    input: 'Input.A',
  }));
  const abilitySystem = { attributeSets: ['Stats'], abilities };
  return {
    ...rest,
    definitions: {
      ...definitions,
      tags: ['State.A', 'State.B', 'Event.Death', 'Event.Ping', 'Data.N', 'Input.A'],
      attributeSets: { Stats: { attributes: { ...ATTRIBUTES, ...attributes } } },
      effects: { AddScore: { modifiers: [mod('Score', { setByCaller: 'Data.N' })] }, ...definitions.effects },
      actorClasses: {
        Hero: { extends: 'Character', abilitySystem },
        Soul: { extends: 'PlayerState', abilitySystem },
        Body: { extends: 'Character', abilitySystem: 'PlayerState' },
      },
    },
  };
}

export async function play(definitions: Definitions, rest?: ProjectData) {
  const simulation = await Simulation.create(projectOf(definitions, rest));
  const world = simulation.createWorld({ seed: 1 });
  for (const id of ['a', 'b']) world.run({ type: 'spawnActor', id, class: 'Hero' });
  world.takeEvents();
  const system = (actor = 'a') => world.read({ type: 'getAbilitySystem', actor }) as SystemView;
  return {
    simulation,
    world,
    system,
    value: (attribute: string, actor = 'a') => system(actor).attributes[attribute]?.current,
    apply: (effect: string, fields = {}) =>
      world.attempt({ type: 'applyEffect', actor: 'a', effect, ...fields }),
    remove: (effect: string) => world.run({ type: 'removeEffects', actor: 'a', query: { effect } }),
    set: (attribute: string, base: number, actor = 'a') =>
      world.attempt({ type: 'setAttribute', actor, attribute, base }),
    activate: (ability: string, fields = {}) =>
      world.attempt({ type: 'activateAbility', actor: 'a', ability, ...fields }),
    send: (type: string, fields = {}) => world.run({ type, actor: 'a', ...fields }),
    step: (seconds: number) => world.run({ type: 'step', seconds }),
    /** Takes every event, and gives the data of those whose type matches. */
    heard: (type: string) =>
      world.takeEvents().flatMap((event) => (event.type.includes(type) ? [event.data] : [])),
  };
}
