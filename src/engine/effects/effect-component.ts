import type { Actor } from '../actors/actor.js';
import type { EntryType } from '../kernel/type-registry.js';
import type { EffectLayers } from './effect-layers.js';
import type { ActiveEffect, EffectSpec } from './effect-spec.js';
import type { Evaluation } from './evaluation.js';

export const EFFECT_COMPONENTS = 'effectComponents';

export const REFUSAL_REASONS = [
  'Immune',
  'TagRequirements',
  'Chance',
  'Custom',
  'Overflow',
  'SetByCallerMissing',
  'NotFinite',
] as const;

export interface Veto {
  readonly reason: (typeof REFUSAL_REASONS)[number];
  /** Completes "The effect was refused: …". */
  readonly why: string;
}

/** An effect that is being applied to a system, or that is on it. */
export interface EffectSite<Layers = EffectLayers> {
  readonly layers: Layers;
  readonly owner: Actor;
  readonly spec: EffectSpec;
  /** Absent for an instant effect. */
  readonly active: ActiveEffect | undefined;
}

export interface EffectTags {
  readonly assetTags: readonly string[];
  readonly grantedTags: readonly string[];
  readonly blockedAbilityTags: readonly string[];
}

export interface EffectComponentType<
  Params = Readonly<Record<string, unknown>>,
  Layers = EffectLayers,
> extends EntryType<Params> {
  tagsOf?(params: Params): Partial<EffectTags>;
  /** Of its own effect, before that is applied. */
  veto?(params: Params, evaluation: Evaluation): Veto | undefined;
  /** Of other effects, while its own is in force. */
  repels?(params: Params, incoming: Evaluation): boolean;
  /** Asked again whenever the system's tags change. */
  fateUnder?(params: Params, tags: readonly string[]): 'inhibit' | 'remove' | undefined;
  /** Each time that a lasting effect comes into force. */
  onActive?(params: Params, site: EffectSite<Layers>): void;
  /** After each application, a further stack included. */
  onApplied?(params: Params, site: EffectSite<Layers>): void;
  /** Not on teardown, which must leave nothing behind. */
  onRemoved?(params: Params, site: EffectSite<Layers>, hasExpired: boolean): void;
}

/** Checks the functions against the schema, then forgets the fields' type: the linker upholds it from here. */
export function defineEffectComponent<Params, Layers extends EffectLayers = EffectLayers>(
  type: EffectComponentType<Params, Layers>,
): EffectComponentType {
  return type as unknown as EffectComponentType;
}
