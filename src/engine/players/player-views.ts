/** Each view of a world, less what one player may not see. They take and give what queries answer. */
import type { Actor } from '../actors/actor.js';
import type { PlayerLayers } from './players.js';
import { effectCircle, isIn, ownerCircle } from './replication.js';

export interface Viewer {
  readonly layers: PlayerLayers;
  readonly player: Actor;
}

interface SystemView {
  readonly owner: string;
  readonly effects: readonly object[];
  readonly abilities: readonly { readonly sources: readonly { readonly kind: string }[] }[];
}

export function seesEffectsOn({ layers, player }: Viewer, owner: Actor | undefined): boolean {
  return isIn(effectCircle(layers, owner), player);
}

export function showSystem(viewer: Viewer, view: unknown): object {
  const { layers, player } = viewer;
  const system = view as SystemView;
  const owner = layers.actors.get(system.owner);
  const abilities = isIn(ownerCircle(layers, owner), player) ? system.abilities : [];
  if (seesEffectsOn(viewer, owner)) return { ...system, abilities };
  return {
    ...system,
    effects: [],
    abilities: abilities.map((grant) => ({
      ...grant,
      sources: grant.sources.map((source) => (source.kind === 'effect' ? { kind: source.kind } : source)),
    })),
  };
}

export function showActor(viewer: Viewer, view: unknown): object {
  const actor = view as { readonly abilitySystem: object | null };
  return actor.abilitySystem ? { ...actor, abilitySystem: showSystem(viewer, actor.abilitySystem) } : actor;
}

export function showActors(viewer: Viewer, view: unknown): object {
  const page = view as { readonly items: readonly object[] };
  return { ...page, items: page.items.map((actor) => showActor(viewer, actor)) };
}

/** The seed would tell a player every roll to come, and labels and errors may name features that are off. */
export function showWorld(_viewer: Viewer, view: unknown): object {
  const { seed: _seed, experience, ...world } = view as { seed: number; experience: object | null };
  return { ...world, labels: {}, experience: experience && { ...experience, error: null } };
}

export function showScene(viewer: Viewer, view: unknown): object {
  const { world, actors } = view as { readonly world: object; readonly actors: readonly object[] };
  return {
    world: showWorld(viewer, world),
    actors: actors.map((actor) => showActor(viewer, actor)),
    player: viewer.layers.players.describe(viewer.player),
  };
}

export function showAttribute(viewer: Viewer, view: unknown, { actor }: Record<string, unknown>): unknown {
  const { actors, systems } = viewer.layers;
  const isSeen = seesEffectsOn(viewer, systems.ownerFor(actors.get(String(actor))));
  return isSeen ? view : { ...(view as object), modifiers: [] };
}
