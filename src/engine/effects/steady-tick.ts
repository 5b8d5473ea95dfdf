/** The commonest periodic effect changes one attribute by a fixed amount. All that its tick looks up is kept for the next. */
import { follow } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import type { Wiring } from '../attributes/attribute-store.js';
import type { Cause } from '../attributes/attributes.js';
import { execute, scaleByStacks, type Operation } from '../attributes/operations.js';
import type { Effect } from './effect-definition.js';
import type { ActiveEffect } from './effect-spec.js';
import type { EffectStore } from './effect-store.js';
import { announceExecution, stacksCounted } from './execution.js';
import { isVariable } from './magnitude.js';

/** One flat object, since each further one on the way to the attribute is a wait for memory. */
export interface SteadyTick extends Wiring, Cause {
  readonly active: ActiveEffect;
  readonly definition: Effect;
  readonly wiringRevision: number;
  readonly contentRevision: number;
  readonly op: Operation;
  readonly magnitude: number;
}

/** Undefined for an effect that does anything else. */
export function planSteadyTick(
  { kernel, actors, attributes }: AttributeLayers,
  store: EffectStore,
  owner: Actor,
  active: ActiveEffect,
): SteadyTick | undefined {
  const definition = store.definitionOf(active);
  const [modifier] = active.modifiers;
  if (!modifier || active.modifiers.length > 1 || definition.executions.length > 0) return undefined;
  const attribute = attributes.store.find(owner, modifier.attribute);
  if (!attribute || isVariable(definition.modifiers[modifier.index]?.magnitude)) return undefined;
  const { rule, minSource, maxSource, bounded } = attributes.store.wiringOf(owner, attribute);
  return {
    active,
    owner,
    attribute,
    rule,
    minSource,
    maxSource,
    bounded,
    mayBeModified: store.mayModify(owner, attribute.name),
    effect: active.effect,
    source: follow(actors, active.source),
    definition,
    wiringRevision: owner.wiringRevision,
    contentRevision: kernel.content.revision,
    op: modifier.op,
    magnitude: modifier.magnitude,
  };
}

export function isCurrent({ kernel }: AttributeLayers, tick: SteadyTick): boolean {
  const { owner, source } = tick;
  return (
    owner.isAlive &&
    source?.isAlive !== false &&
    tick.wiringRevision === owner.wiringRevision &&
    tick.contentRevision === kernel.content.revision
  );
}

/** A number from each part of memory that the tick will use. */
export function peekAt({ active, owner, source, attribute, maxSource, magnitude }: SteadyTick): number {
  const ofEffect = active.serial + active.stacks + (active.periodUs ?? 0) + magnitude;
  const ofActors = owner.wiringRevision + (source?.serial ?? 0);
  return ofEffect + ofActors + attribute.base + attribute.current + (maxSource?.current ?? 0);
}

/** Does nothing, and returns false, if the result would not be finite. */
export function runSteadyTick(layers: AttributeLayers, tick: SteadyTick): boolean {
  const { active, definition, owner, attribute, op } = tick;
  const value = scaleByStacks(op, tick.magnitude, stacksCounted(definition, active));
  const base = execute(op, attribute.base, value);
  if (!Number.isFinite(value) || !Number.isFinite(base)) return false;
  if (tick.mayBeModified && !layers.attributes.staysFinite(owner, attribute.name, base)) return false;
  layers.attributes.setWired(tick, base, tick);
  announceExecution(layers, definition, active, owner, tick.source, value);
  return true;
}
