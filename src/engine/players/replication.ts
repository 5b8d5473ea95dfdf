/** Which players see each of a world's events. */
import { replicationModeOf } from '../abilities/class-systems.js';
import type { Actor } from '../actors/actor.js';
import type { WorldEvent } from '../kernel/kernel.js';
import type { PlayerLayers } from './players.js';

/** Every player, or those whose actors have these serials. */
export type Circle = 'all' | readonly number[];

export interface Sight {
  readonly viewers: Circle;
  /** Those who see the fields that may name an effect too. */
  readonly insiders: Circle;
}

type Rule = (layers: PlayerLayers, actor: Actor | undefined, data: WorldEvent['data']) => Sight;

const NOBODY: Circle = [];
const PUBLIC: Sight = { viewers: 'all', insiders: 'all' };
export const HIDDEN: Sight = { viewers: NOBODY, insiders: NOBODY };

export function ownerCircle({ players }: PlayerLayers, owner: Actor | undefined): Circle {
  return owner ? players.ownersOf(owner).map(({ serial }) => serial) : NOBODY;
}

/** Who sees the effects on a system. */
export function effectCircle(layers: PlayerLayers, owner: Actor | undefined): Circle {
  const mode = owner && replicationModeOf(layers.kernel.content, owner.class);
  if (mode === 'Full') return 'all';
  return mode === 'Mixed' ? ownerCircle(layers, owner) : NOBODY;
}

export function isIn(circle: Circle, { serial }: Actor): boolean {
  return circle === 'all' || circle.includes(serial);
}

const toAll: Rule = () => PUBLIC;
const toNone: Rule = () => HIDDEN;
const toOwner: Rule = (layers, actor) => ({ viewers: ownerCircle(layers, actor), insiders: 'all' });
const toOwnerGuarded: Rule = (layers, actor) => ({
  viewers: ownerCircle(layers, actor),
  insiders: effectCircle(layers, actor),
});
const toThatPlayer: Rule = (_layers, actor) =>
  actor ? { viewers: [actor.serial], insiders: 'all' } : HIDDEN;

/** By type, or by the part before its dot. What is not listed reaches no player. */
const RULES = new Map<string, Rule>(
  Object.entries({
    'ability-system': toAll,
    actor: toAll,
    attributes: toAll,
    component: toAll,
    cue: toAll,
    'feature.applied': toAll,
    'feature.removed': toAll,
    'gameplay-cue': toAll,
    'gameplay-event': toAll,
    implementer: toAll,
    'init-state': toAll,
    'input-mapping': toAll,
    player: toAll,
    tag: toAll,
    target: toAll,
    widget: toAll,
    attribute: (layers, actor, { effect }) =>
      effect === undefined ? PUBLIC : { viewers: 'all', insiders: effectCircle(layers, actor) },
    effect: (layers, actor) => ({ viewers: effectCircle(layers, actor), insiders: 'all' }),
    ability: toOwner,
    'ability.ended': toOwnerGuarded,
    'ability.refused': toOwnerGuarded,
    prediction: toThatPlayer,
    // One that is loading, or has failed, may belong to a feature that is not active here.
    experience: (_layers, _actor, { state }) => (state === 'Loaded' ? PUBLIC : HIDDEN),
  } satisfies Record<string, Rule>),
);

/** It must be asked as the event happens, since links change and actors go. */
export function sightOf(layers: PlayerLayers, { type, data }: WorldEvent): Sight {
  const rule = RULES.get(type) ?? RULES.get(type.slice(0, type.indexOf('.'))) ?? toNone;
  if (rule === toAll) return PUBLIC;
  return rule(layers, typeof data.actor === 'string' ? layers.actors.get(data.actor) : undefined, data);
}

/** An event's data for a viewer who is not among its insiders. */
export function withoutEffects(type: string, data: WorldEvent['data']): WorldEvent['data'] {
  if (type === 'ability.refused') return { ...data, detail: String(data.reason) };
  const { effect: _effect, reason: _reason, ...rest } = data;
  return rest;
}
