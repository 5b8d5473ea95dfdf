/** How a snapshot and each event shape an actor. */
import type { WorldEvent } from '../stream-types.js';
import type { ActorView, MirroredActor, Vector } from './mirror-types.js';

type Fields = Omit<ActorView, 'initStates' | 'abilitySystem' | 'receiver' | 'targetingParams'>;

const MICROSECONDS = 1e6;

/** A world moves its actors a whole tick at a time, so a location dates from the last tick. */
export function lastTickAt(time: number, tickRate: number): number {
  return Math.floor((time + 1 / MICROSECONDS) * tickRate) / tickRate;
}

export function locationAt(actor: MirroredActor, time: number): Vector {
  const { location } = actor;
  const velocity = actor.blocked ? actor.slide : actor.velocity;
  const seconds = time - actor.locatedAt;
  if (!velocity || seconds <= 0 || (velocity.x === 0 && velocity.y === 0 && velocity.z === 0))
    return location;
  return {
    x: location.x + velocity.x * seconds,
    y: location.y + velocity.y * seconds,
    z: location.z + velocity.z * seconds,
  };
}

export function actorFrom(fields: Fields, time: number, tickRate: number): MirroredActor {
  const { id, location, rotation, velocity, team, controller, playerState, facts, tags, lifespan } = fields;
  const { placedBy, collider, blocked, slide, widgets, inputMappings } = fields;
  return {
    id,
    class: fields.class,
    location,
    locatedAt: lastTickAt(time, tickRate),
    rotation,
    velocity,
    blocked,
    slide,
    team,
    controller,
    playerState,
    facts,
    tags,
    endsAt: lifespan === null ? null : time + lifespan,
    placedBy,
    collider,
    components: fields.components.map(({ name, class: kind, properties }) => ({
      name,
      class: kind,
      properties,
    })),
    widgets,
    inputMappings,
  };
}

/** Gives the same actor if the event is not about what a mirror keeps of one. */
export function changeActor(actor: MirroredActor, event: WorldEvent, tickRate: number): MirroredActor {
  const { type, data, time } = event;
  switch (type) {
    case 'actor.updated':
      return update(actor, event, tickRate);
    case 'actor.blocked':
    case 'actor.unblocked':
      return {
        ...actor,
        location: data.location,
        locatedAt: lastTickAt(time, tickRate),
        blocked: type === 'actor.blocked',
        slide: type === 'actor.blocked' ? data.slide : undefined,
      };
    case 'component.added': {
      const { actor: _id, ...component } = data;
      return { ...actor, components: [...actor.components, component] };
    }
    case 'component.removed':
      return { ...actor, components: actor.components.filter(({ name }) => name !== data.name) };
    case 'widget.added':
    case 'widget.removed': {
      const { actor: _id, ...widget } = data;
      return { ...actor, widgets: toggle(actor.widgets, widget, type === 'widget.added') };
    }
    case 'input-mapping.added':
    case 'input-mapping.removed': {
      const { actor: _id, ...mapping } = data;
      return {
        ...actor,
        inputMappings: toggle(actor.inputMappings, mapping, type === 'input-mapping.added'),
      };
    }
    default:
      return actor;
  }
}

/** Entries have no ids, so one is removed by what it says. */
export function toggle<Entry>(entries: readonly Entry[], entry: Entry, isAdded: boolean): Entry[] {
  if (isAdded) return [...entries, entry];
  const text = JSON.stringify(entry);
  const index = entries.findLastIndex((each) => JSON.stringify(each) === text);
  return entries.filter((_, place) => place !== index);
}

function update(
  actor: MirroredActor,
  { data, time }: Extract<WorldEvent, { type: 'actor.updated' }>,
  tickRate: number,
): MirroredActor {
  const { component, properties, lifespan, location, velocity } = data;
  if (component !== undefined) {
    const components = actor.components.map((each) =>
      each.name === component ? { ...each, properties: { ...each.properties, ...properties } } : each,
    );
    return { ...actor, components };
  }
  return {
    ...actor,
    ...Object.fromEntries(Object.entries(data).filter(([name]) => Object.hasOwn(actor, name))),
    ...(lifespan !== undefined && { endsAt: lifespan === null ? null : time + lifespan }),
    ...(location && { locatedAt: lastTickAt(time, tickRate) }),
    ...((location ?? velocity) && { blocked: false, slide: undefined }),
  };
}
