/** How a snapshot and each event shape an ability system. */
import type { WorldEvent } from '../stream-types.js';
import type { MirroredEffect, MirroredGrant, MirroredSystem, SystemView } from './mirror-types.js';

export function emptySystem(owner: string): MirroredSystem {
  return { owner, attributes: {}, tags: {}, effects: [], abilities: [], cues: [] };
}

export function systemFrom(
  { owner, attributes, tags, effects, abilities, cues }: SystemView,
  time: number,
): MirroredSystem {
  return {
    owner,
    attributes,
    tags,
    cues,
    effects: effects.map(({ remaining, ...effect }) => ({ ...effect, endsAt: endOf(remaining, time) })),
    abilities: abilities.map(({ handle, ability, level, input, activations, cooldownTags }) => ({
      handle,
      ability,
      level,
      input,
      activations,
      cooldownTags,
    })),
  };
}

/** Gives the same system if the event changes nothing in it. */
export function changeSystem(system: MirroredSystem, event: WorldEvent): MirroredSystem {
  const { type, data } = event;
  const { attributes, tags, cues } = system;
  switch (type) {
    case 'attribute.changed':
      return {
        ...system,
        attributes: { ...attributes, [data.attribute]: { base: data.base, current: data.current } },
      };
    case 'attributes.added':
      return { ...system, attributes: { ...attributes, ...data.attributes } };
    case 'attributes.removed':
      return { ...system, attributes: without(attributes, data.attributes) };
    case 'tag.changed':
      return {
        ...system,
        tags: data.count > 0 ? { ...tags, [data.tag]: data.count } : without(tags, [data.tag]),
      };
    case 'cue':
      if (data.event === 'OnActive' && !cues.includes(data.tag))
        return { ...system, cues: [...cues, data.tag] };
      if (data.event !== 'Removed' || data.stillRunning) return system;
      return { ...system, cues: cues.filter((tag) => tag !== data.tag) };
    default: {
      const [effects, abilities] = [
        changeEffects(system.effects, event),
        changeGrants(system.abilities, event),
      ];
      return effects === system.effects && abilities === system.abilities
        ? system
        : { ...system, effects, abilities };
    }
  }
}

function changeEffects(
  effects: readonly MirroredEffect[],
  { type, data, time }: WorldEvent,
): readonly MirroredEffect[] {
  const edit = (handle: string, fields: Partial<MirroredEffect>): MirroredEffect[] =>
    effects.map((each) => (each.handle === handle ? { ...each, ...fields } : each));
  switch (type) {
    case 'effect.applied': {
      const {
        handle,
        effect,
        source = null,
        level,
        stacks,
        remaining = null,
        inhibited = false,
        tags = [],
      } = data;
      if (handle === null) return effects;
      const applied = {
        handle,
        effect,
        source,
        level,
        stacks,
        inhibited,
        tags,
        endsAt: endOf(remaining, time),
      };
      return effects.some((each) => each.handle === handle) ? edit(handle, applied) : [...effects, applied];
    }
    case 'effect.stack-changed':
      return edit(data.handle, { stacks: data.stacks, endsAt: endOf(data.remaining, time) });
    case 'effect.renewed':
      return edit(data.handle, { endsAt: endOf(data.remaining, time) });
    case 'effect.inhibition-changed':
      return edit(data.handle, { inhibited: data.inhibited });
    case 'effect.removed':
      return effects.filter(({ handle }) => handle !== data.handle);
    default:
      return effects;
  }
}

function changeGrants(
  grants: readonly MirroredGrant[],
  { type, data }: WorldEvent,
): readonly MirroredGrant[] {
  const edit = (ability: string, change: (grant: MirroredGrant) => Partial<MirroredGrant>): MirroredGrant[] =>
    grants.map((each) => (each.ability === ability ? { ...each, ...change(each) } : each));
  switch (type) {
    case 'ability.granted': {
      const { handle, ability, level, input, cooldownTags } = data;
      return [...grants, { handle, ability, level, input, activations: [], cooldownTags }];
    }
    case 'ability.regranted':
      return edit(data.ability, () => ({ level: data.level, input: data.input }));
    case 'ability.revoked':
      return grants.filter(({ handle }) => handle !== data.handle);
    case 'ability.activated':
      return edit(data.ability, ({ activations }) => ({ activations: [...activations, data.activation] }));
    case 'ability.ended':
      return edit(data.ability, ({ activations }) => ({
        activations: activations.filter((id) => id !== data.activation),
      }));
    default:
      return grants;
  }
}

function endOf(remaining: number | null, time: number): number | null {
  return remaining === null ? null : time + remaining;
}

function without<Value>(
  record: Readonly<Record<string, Value>>,
  names: readonly string[],
): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => !names.includes(name)));
}
