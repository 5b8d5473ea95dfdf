/** Everything that can refuse an effect, and every number that it captures, before anything has changed. */
import type { Actor } from '../actors/actor.js';
import { aggregate } from '../attributes/operations.js';
import { LONGEST_SECONDS, toMicroseconds } from '../kernel/time.js';
import { meetsRequirement } from '../tags/tag-query.js';
import type { Veto } from './effect-component.js';
import type { Effect } from './effect-definition.js';
import type { EffectLayers } from './effect-layers.js';
import { MOST_STACKS, type ActiveEffect, type CapturedModifier, type EffectSpec } from './effect-spec.js';
import { stackedValue } from './effect-store.js';
import { SHORTEST_PERIOD_US } from './effect-timers.js';
import { Evaluation } from './evaluation.js';
import { planExecution, vetoMissing, vetoNotFinite, type ExecutionPlan } from './execution.js';
import { sourceSerialOf } from './live-modifiers.js';
import { evaluate } from './magnitude.js';

export const MOST_EFFECTS = 10_000;

export interface PreparedEffect {
  readonly effect: Effect;
  /** Its spec has the stacks that the effect will then have. */
  readonly evaluation: Evaluation;
  /** The instance that it stacks on. */
  readonly existing: ActiveEffect | undefined;
  readonly overflows: boolean;
  readonly modifiers: CapturedModifier[];
  readonly durationUs: number | null;
  readonly periodUs: number | null;
  /** For an instant effect, and for the first tick of a periodic one. */
  readonly plan: ExecutionPlan | undefined;
}

export function prepareEffect(layers: EffectLayers, owner: Actor, given: EffectSpec): PreparedEffect | Veto {
  const { store } = layers.lasting;
  const effect = store.definitionOf(given);
  const isLasting = effect.duration !== undefined;
  const stacking = isLasting ? effect.stacking : undefined;
  const isSameStack = (active: ActiveEffect): boolean =>
    active.effect === given.effect &&
    (stacking?.type === 'AggregateByTarget' || sourceSerialOf(active) === sourceSerialOf(given));
  const existing = stacking && store.on(owner).find(isSameStack);
  const limit = stacking?.limit || MOST_STACKS;
  const spec = stacking
    ? { ...given, stacks: Math.min(limit, given.stacks + (existing?.stacks ?? 0)) }
    : given;
  const evaluation = new Evaluation(layers, spec, owner);

  const veto = findVeto(layers, effect, evaluation);
  if (veto) return veto;
  if (isLasting && !existing && store.on(owner).length >= MOST_EFFECTS)
    return { reason: 'Overflow', why: `a system may have ${MOST_EFFECTS} lasting effects` };

  const modifiers = captureModifiers(effect, evaluation);
  const duration =
    effect.duration === undefined || effect.duration === 'Infinite'
      ? null
      : evaluate(effect.duration, evaluation);
  const period = isLasting && effect.period !== undefined ? evaluate(effect.period, evaluation) : null;
  const plan = !isLasting || period !== null ? planExecution(effect, modifiers, evaluation) : undefined;
  if (plan && 'reason' in plan) return plan;
  const fault =
    vetoMissing(evaluation) ??
    (Number.isFinite(duration ?? 0) && Number.isFinite(period ?? 0)
      ? undefined
      : vetoNotFinite('its duration or period')) ??
    (plan ? undefined : vetoUnbounded(layers, { effect, evaluation, existing, modifiers }));
  const [durationUs, periodUs] = [toSpan(duration, 1), toSpan(period, SHORTEST_PERIOD_US)];
  return (
    fault ?? {
      effect,
      evaluation,
      existing,
      overflows: existing !== undefined && existing.stacks >= limit,
      modifiers,
      durationUs,
      periodUs,
      plan,
    }
  );
}

export function captureModifiers({ modifiers }: Effect, evaluation: Evaluation): CapturedModifier[] {
  const captured = modifiers.map(({ attribute, op, channel, magnitude, sourceTags, targetTags }, index) => {
    const applies =
      (!sourceTags || meetsRequirement(evaluation.tagsOf('source'), sourceTags)) &&
      (!targetTags || meetsRequirement(evaluation.tagsOf('target'), targetTags));
    return applies
      ? { index, attribute, op, channel, magnitude: evaluate(magnitude, evaluation) + 0 }
      : undefined;
  });
  // `filter` gives a list with room to grow, which every lasting effect would then carry about.
  return captured.filter((modifier) => modifier !== undefined).slice();
}

/** Immunity first, then each component in list order. */
function findVeto(
  { lasting: { store } }: EffectLayers,
  effect: Effect,
  evaluation: Evaluation,
): Veto | undefined {
  for (const active of store.on(evaluation.target)) {
    const { repelsOthers, components } = store.definitionOf(active);
    if (!repelsOthers || active.isInhibited) continue;
    if (components.some(({ type, params }) => type.repels?.(params, evaluation)))
      return { reason: 'Immune', why: `${active.effect} makes the target immune to it` };
  }
  for (const { type, params } of effect.components) {
    const veto = type.veto?.(params, evaluation);
    if (veto) return veto;
  }
  return undefined;
}

function vetoUnbounded(
  layers: EffectLayers,
  prepared: Pick<PreparedEffect, 'effect' | 'evaluation' | 'existing' | 'modifiers'>,
): Veto | undefined {
  const { effect, evaluation, existing, modifiers } = prepared;
  const { store } = layers.lasting;
  const scale = { stacks: evaluation.stacks, countsStacks: effect.stacking?.factorInStackCount ?? true };
  const others = existing
    ? store.on(evaluation.target).filter((active) => active !== existing)
    : store.on(evaluation.target);
  for (const { attribute } of modifiers) {
    const own = modifiers
      .filter((each) => each.attribute === attribute)
      .map((each) => ({ op: each.op, channel: each.channel, value: stackedValue(each, scale) }));
    const current = aggregate(evaluation.valuesOf('target', attribute).base, [
      ...store.modifiersAmong(others, attribute),
      ...own,
    ]);
    if (!Number.isFinite(current) || own.some(({ value }) => !Number.isFinite(value)))
      return vetoNotFinite(attribute);
  }
  return undefined;
}

function toSpan(seconds: number | null, leastUs: number): number | null {
  return seconds === null ? null : Math.max(leastUs, toMicroseconds(Math.min(seconds, LONGEST_SECONDS)));
}
