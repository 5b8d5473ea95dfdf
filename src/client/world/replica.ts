import type { WorldEvent, WorldScene } from '../stream-types.js';
import { actorFrom, changeActor, toggle } from './actor-changes.js';
import type { MirroredActor, MirroredSystem, MirroredWorld } from './mirror-types.js';
import { changeSystem, emptySystem, systemFrom } from './system-changes.js';

/** A world's state from one snapshot and the events after it. It does no I/O and has no clock. */
export class Replica {
  world: MirroredWorld;
  /** Present for a player token. */
  player: { readonly id: string; readonly avatar: string | null } | undefined;
  readonly actors = new Map<string, MirroredActor>();
  /** By owner. One that has never held anything may be missing. */
  readonly systems = new Map<string, MirroredSystem>();
  /** For each actor, the owners that may have an effect from it, so that its death need not visit every system. */
  readonly #affected = new Map<string, Set<string>>();

  constructor({ world, actors, player }: WorldScene) {
    const { id, clock, tickRate, activeFeatures, gameplayCues, experience, time } = world;
    this.world = { id, clock, tickRate, activeFeatures, gameplayCues, experience: experience?.name ?? null };
    this.player = player && { id: player.id, avatar: player.avatar };
    for (const actor of actors) {
      this.actors.set(actor.id, actorFrom(actor, time, tickRate));
      const system = actor.abilitySystem;
      if (!system) continue;
      this.systems.set(system.owner, systemFrom(system, time));
      for (const { source } of system.effects) this.#noteSource(source, system.owner);
    }
  }

  /** An actor's own, or else its player state's. */
  systemOf(id: string | null | undefined): MirroredSystem | undefined {
    return this.systems.get(id ?? '') ?? this.systems.get(this.actors.get(id ?? '')?.playerState ?? '');
  }

  apply(event: WorldEvent): void {
    const { type, data, time } = event;
    const { tickRate } = this.world;
    if (!('actor' in data)) return void (this.world = changeWorld(this.world, event));
    const id = data.actor;
    switch (type) {
      case 'actor.spawned': {
        const bare = { id, blocked: false, components: [], widgets: [], inputMappings: [] };
        return void this.actors.set(id, actorFrom({ ...data, ...bare }, time, tickRate));
      }
      case 'actor.destroyed':
        return this.#destroy(id);
      case 'ability-system.removed':
        return void this.systems.delete(id);
      case 'player.avatar-changed':
        if (this.player?.id === id) this.player = { id, avatar: data.avatar };
        return;
      case 'effect.applied':
        if (data.handle !== null) this.#noteSource(data.source, id);
    }
    const actor = this.actors.get(id);
    if (actor) this.actors.set(id, changeActor(actor, event, tickRate));
    const before = this.systems.get(id) ?? emptySystem(id);
    const after = changeSystem(before, event);
    if (after !== before) this.systems.set(id, after);
  }

  #noteSource(source: string | null | undefined, owner: string): void {
    if (source && source !== owner)
      this.#affected.set(source, (this.#affected.get(source) ?? new Set<string>()).add(owner));
  }

  #destroy(id: string): void {
    this.actors.delete(id);
    this.systems.delete(id);
    for (const owner of this.#affected.get(id) ?? []) {
      const system = this.systems.get(owner);
      if (!system?.effects.some(({ source }) => source === id)) continue;
      const effects = system.effects.map((each) => (each.source === id ? { ...each, source: null } : each));
      this.systems.set(owner, { ...system, effects });
    }
    this.#affected.delete(id);
  }
}

function changeWorld(world: MirroredWorld, { type, data }: WorldEvent): MirroredWorld {
  switch (type) {
    case 'feature.applied':
    case 'feature.removed':
      return {
        ...world,
        activeFeatures: toggle(world.activeFeatures, data.feature, type === 'feature.applied'),
      };
    case 'gameplay-cue.added':
    case 'gameplay-cue.removed':
      return { ...world, gameplayCues: toggle(world.gameplayCues, data, type === 'gameplay-cue.added') };
    case 'experience.state-changed':
      return data.state === 'Loaded' ? { ...world, experience: data.experience } : world;
    default:
      return world;
  }
}
