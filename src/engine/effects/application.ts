/** Puts an effect on a system. */
import { follow } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { refuse, succeed, type Refused, type Result } from '../kernel/result.js';
import type { Veto } from './effect-component.js';
import { EFFECTS } from './effect-definition.js';
import type { EffectLayers } from './effect-layers.js';
import { inheritSpec, type ActiveEffect, type EffectSpec } from './effect-spec.js';
import { runExecution } from './execution.js';
import { prepareEffect, type PreparedEffect } from './preparation.js';

const NO_HOLDERS: readonly string[] = [];

/** Gives the lasting effect, or nothing for an instant one. A `holder` takes it away again by `release`. */
export function applyEffectTo(
  layers: EffectLayers,
  owner: Actor,
  spec: EffectSpec,
  holder?: string,
): Result<ActiveEffect | undefined> {
  const prepared = prepareEffect(layers, owner, spec);
  return 'reason' in prepared
    ? refuseEffect(layers, owner, spec, prepared)
    : commitEffect(layers, prepared, holder);
}

/** For the effects that one sets off. Each counts against the work budget, and none outlives its feature. */
export function applyFollowUps(
  layers: EffectLayers,
  owner: Actor,
  spec: EffectSpec,
  effects: readonly string[],
): void {
  const { kernel, systems } = layers;
  for (const effect of effects) {
    kernel.work.follow(effect, () => {
      if (systems.isOwner(owner) && kernel.definitions.canUse(EFFECTS, effect))
        applyEffectTo(layers, owner, inheritSpec(spec, effect));
    });
  }
}

export function refuseEffect(
  { actors }: EffectLayers,
  owner: Actor,
  { effect, source }: EffectSpec,
  { reason, why }: Veto,
): Refused {
  actors.emit('effect.refused', owner, { effect, reason, source: follow(actors, source)?.id });
  return refuse('effect_refused', `${effect} was refused: ${why}.`, { reason });
}

export function commitEffect(
  layers: EffectLayers,
  prepared: PreparedEffect,
  holder?: string,
): Result<ActiveEffect | undefined> {
  const { effect, evaluation, existing, overflows, plan } = prepared;
  const { target: owner, spec } = evaluation;
  const { stacking } = effect;
  if (existing && overflows && stacking?.denyOverflow) {
    const refusal = refuseEffect(layers, owner, spec, {
      reason: 'Overflow',
      why: `it is at its limit of ${existing.stacks} stacks`,
    });
    // It still asks for the effect, which must not go with an earlier holder.
    if (holder !== undefined) {
      existing.holders = [...existing.holders, holder];
      layers.actors.touch(owner);
    }
    applyFollowUps(layers, owner, spec, stacking.overflowEffects);
    if (stacking.clearOnOverflow) layers.lasting.remove(existing, 'removed');
    return refusal;
  }

  let active: ActiveEffect | undefined;
  if (effect.duration !== undefined) {
    active = existing ? restack(layers, existing, prepared, holder) : start(layers, prepared, holder);
  } else if (plan) {
    announce(layers, prepared, undefined);
    runExecution(effect, plan, evaluation);
  }
  if (overflows && stacking) applyFollowUps(layers, owner, spec, stacking.overflowEffects);
  for (const { type, params } of effect.components) {
    if (type.onApplied && layers.systems.isOwner(owner))
      type.onApplied(params, { layers: layers.lasting.world(), owner, spec, active });
  }
  return succeed(active);
}

function start(layers: EffectLayers, prepared: PreparedEffect, holder: string | undefined): ActiveEffect {
  const { kernel, lasting } = layers;
  const { effect, evaluation, modifiers, durationUs, periodUs } = prepared;
  const { target: owner, spec } = evaluation;
  const active: ActiveEffect = {
    id: kernel.generateId('effect'),
    serial: kernel.nextSerial(),
    effect: spec.effect,
    source: spec.source,
    sourceOwner: spec.sourceOwner,
    level: spec.level,
    stacks: spec.stacks,
    setByCaller: spec.setByCaller,
    context: spec.context,
    target: owner.id,
    owners: kernel.content.ownersOf(EFFECTS, spec.effect),
    holders: holder === undefined ? NO_HOLDERS : [holder],
    modifiers,
    countsStacks: effect.stacking?.factorInStackCount ?? true,
    tags: effect.grantedTags,
    cues: effect.cues,
    remembered: null,
    isInhibited: lasting.fateOf(owner, spec) === 'inhibit',
    durationUs,
    expiry: null,
    periodUs,
    nextTick: null,
  };
  lasting.store.add(owner, active);
  lasting.live.track(owner, active);
  lasting.timers.expireIn(active, durationUs);
  if (!active.isInhibited || effect.periodInhibitionPolicy === 'NeverReset')
    lasting.timers.restartPeriod(active);
  announce(layers, prepared, active);
  if (!active.isInhibited) lasting.bringIntoForce(owner, active);
  tickAtOnce(layers, prepared, active);
  return active;
}

/** It keeps its handle, and takes the newest level, source and magnitudes. */
function restack(
  layers: EffectLayers,
  active: ActiveEffect,
  prepared: PreparedEffect,
  holder: string | undefined,
): ActiveEffect {
  const { lasting, kernel } = layers;
  const { effect, evaluation, modifiers, durationUs, periodUs } = prepared;
  const { target: owner, spec } = evaluation;
  const { stacks: previous, modifiers: earlier, expiry } = active;
  lasting.live.untrack(owner, active);
  Object.assign(active, spec, {
    modifiers,
    durationUs,
    holders: holder === undefined ? active.holders : [...active.holders, holder],
  });
  if (active.periodUs !== null) active.periodUs = periodUs ?? active.periodUs;
  lasting.live.track(owner, active);
  lasting.store.noteAmended(owner);

  const { durationPolicy, periodPolicy } = effect.stacking ?? {};
  const keptUs = durationPolicy === 'Extend' && expiry ? expiry.atUs - kernel.clock.nowUs : 0;
  if (durationPolicy !== 'NeverRefresh') lasting.timers.expireIn(active, durationUs && durationUs + keptUs);
  const resets = periodPolicy === 'Reset' && active.nextTick !== null;
  if (resets) lasting.timers.restartPeriod(active);
  announce(layers, prepared, active);
  if (active.stacks !== previous) lasting.announceStacks(owner, active, previous);
  lasting.refreshAttributes(owner, active, [...modifiers, ...earlier]);
  if (resets) tickAtOnce(layers, prepared, active);
  return active;
}

/** What the effect gives as it starts may change what its first tick reads, but not what it has captured. */
function tickAtOnce(
  { lasting }: EffectLayers,
  { effect, plan, evaluation }: PreparedEffect,
  active: ActiveEffect,
): void {
  if (plan && effect.executeOnApplication && lasting.isInForce(active))
    runExecution(effect, plan, evaluation);
}

function announce(
  { kernel, actors, attributes, lasting }: EffectLayers,
  { evaluation }: PreparedEffect,
  active: ActiveEffect | undefined,
): void {
  const { target, spec, source } = evaluation;
  const { effect, level, stacks } = spec;
  const life = active && {
    remaining: lasting.store.remainingOf(active),
    inhibited: active.isInhibited,
    tags: active.tags,
  };
  kernel.emit(
    'effect.applied',
    { actor: target.id, effect, handle: active?.id ?? null, source: source?.id, level, stacks, ...life },
    target.class,
  );
  if (active?.periodUs !== null) return;
  for (const { attribute } of active.modifiers)
    if (!attributes.store.find(target, attribute))
      actors.emit('effect.modifier-skipped', target, { effect, attribute });
}
