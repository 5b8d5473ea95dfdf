/** Every reason why an ability cannot be activated, in the order in which they count. */
import type { Actor } from '../actors/actor.js';
import type { GameplayEvent } from '../attributes/systems.js';
import { specFrom, type EffectSpec } from '../effects/effect-spec.js';
import { Evaluation } from '../effects/evaluation.js';
import { evaluate } from '../effects/magnitude.js';
import { captureModifiers } from '../effects/preparation.js';
import { hasAnyTag, hasTag } from '../tags/tag-query.js';
import type { Ability } from './ability-definition.js';
import type { AbilityLayers } from './ability-layers.js';
import { playerMayStart } from './net-security.js';

export const ACTIVATION_REASONS = [
  'Networking',
  'Cooldown',
  'Cost',
  'TagsBlocked',
  'TagsMissing',
  'Custom',
  'AlreadyActive',
] as const;

// 0.3 - 0.1 - 0.2 falls a rounding error short of zero, and should still be affordable.
const COST_TOLERANCE = 1e-9;
const MOST_RUNNING = 1000;

export interface Obstacle {
  readonly reason: (typeof ACTIVATION_REASONS)[number];
  readonly detail: string;
  readonly [fact: string]: unknown;
}

export interface Attempt extends Pick<EffectSpec, 'level' | 'setByCaller'> {
  readonly owner: Actor;
  readonly ability: string;
  readonly player?: { readonly seesEffects: boolean } | undefined;
  readonly event?: GameplayEvent | undefined;
  /** The actor that `target` means in its `canActivate`. */
  readonly target?: Actor | undefined;
}

/** It changes nothing, not even the world's generator. */
export function* findObstacles(layers: AbilityLayers, attempt: Attempt): Generator<Obstacle> {
  const ability = layers.abilities.definitionOf(attempt);
  if (attempt.player && !playerMayStart(ability))
    yield { reason: 'Networking', detail: 'only the server may start it' };
  yield* cooldownObstacles(layers, attempt.owner, ability);
  yield* costObstacles(layers, attempt, ability);
  yield* blockObstacles(layers, attempt, ability);
  yield* missingTagObstacles(layers, attempt, ability);

  const { canActivate, instancing, retrigger } = ability;
  if (canActivate) {
    const evaluation = rehearse(layers, attempt, attempt.ability, attempt.target);
    const holds = evaluate(canActivate, evaluation);
    const condition = 'formula' in canActivate ? canActivate.formula : canActivate.custom.type;
    const { missingTag: tag } = evaluation;
    if (tag !== undefined)
      yield { reason: 'Custom', detail: `${condition} needs a value for ${tag} in "setByCaller"`, tag };
    else if (!holds) yield { reason: 'Custom', detail: `${condition} does not hold` };
  }
  const runs = layers.abilities.runsOf(attempt.owner, attempt);
  if (instancing === 'InstancedPerActor' ? runs.length > 0 && !retrigger : runs.length >= MOST_RUNNING) {
    yield {
      reason: 'AlreadyActive',
      detail: runs.length > 1 ? `it is already running ${MOST_RUNNING} times` : 'it is already running',
      activation: runs[0]?.id,
    };
  }
}

/** In seconds: 0 when it is ready, and null when what holds it back has no end. */
export function cooldownRemaining(
  { lasting, tags }: AbilityLayers,
  owner: Actor,
  { cooldown }: Ability,
): number | null {
  if (cooldown === undefined) return 0;
  const cooldownTags = lasting.store.definitionOf({ effect: cooldown }).grantedTags;
  const isCooldownTag = (tag: string): boolean => hasAnyTag([tag], cooldownTags);
  let unexplained = tags.of(owner).filter(isCooldownTag).length;
  let remaining = 0;
  for (const active of unexplained > 0 ? lasting.store.on(owner) : []) {
    const granted = active.isInhibited ? 0 : active.tags.filter(isCooldownTag).length;
    if (granted > 0) remaining = Math.max(remaining, lasting.store.remainingOf(active) ?? Infinity);
    unexplained -= granted;
  }
  return unexplained > 0 || remaining === Infinity ? null : remaining;
}

export function* cooldownObstacles(
  layers: AbilityLayers,
  owner: Actor,
  ability: Ability,
): Generator<Obstacle> {
  if (ability.cooldown === undefined) return;
  const tag = layers.lasting.store
    .definitionOf({ effect: ability.cooldown })
    .grantedTags.find((each) => hasTag(layers.tags.of(owner), each));
  if (tag === undefined) return;
  const remaining = cooldownRemaining(layers, owner, ability);
  yield {
    reason: 'Cooldown',
    detail: `its owner holds ${tag}${remaining === null ? '' : ` for ${remaining} s more`}`,
    tag,
    remaining,
  };
}

export function* costObstacles(
  layers: AbilityLayers,
  attempt: Attempt,
  { cost }: Ability,
): Generator<Obstacle> {
  if (cost === undefined) return;
  const evaluation = rehearse(layers, attempt, cost);
  const sums = new Map<string, number>();
  for (const { attribute, op, magnitude } of captureModifiers(
    layers.lasting.store.definitionOf({ effect: cost }),
    evaluation,
  )) {
    sums.set(attribute, (sums.get(attribute) ?? 0) + (op === 'AddBase' ? magnitude : 0));
  }
  const { missingTag: tag } = evaluation;
  if (tag !== undefined) {
    yield { reason: 'Cost', detail: `its cost needs a value for ${tag} in "setByCaller"`, tag };
    return;
  }

  const { store } = layers.attributes;
  for (const [name, sum] of sums) {
    const attribute = store.find(attempt.owner, name);
    const bound = attribute ? store.boundsOf(attempt.owner, store.ruleOf(attribute)).min : 0;
    const available = attribute
      ? Math.min(attribute.base, attribute.current) - (bound === -Infinity ? 0 : bound)
      : 0;
    if (attribute && available + sum >= -COST_TOLERANCE) continue;
    const detail = attribute
      ? `it costs ${0 - sum} ${name}, and ${available} can be spent`
      : `it costs ${name}, which its owner does not have`;
    yield { reason: 'Cost', detail, attribute: name, cost: Number.isFinite(sum) ? 0 - sum : null, available };
  }
}

function* blockObstacles(layers: AbilityLayers, attempt: Attempt, ability: Ability): Generator<Obstacle> {
  const { owner } = attempt;
  for (const { whose, held, blocked } of tagTestsOf(layers, attempt, ability)) {
    for (const tag of blocked)
      if (hasTag(held, tag)) yield { reason: 'TagsBlocked', detail: `${whose} holds ${tag}`, tag };
  }
  if (ability.tags.length === 0) return;
  for (const running of layers.abilities.runningOn(owner)) {
    const tag = layers.abilities
      .definitionOf(running)
      .blockAbilitiesWithTags.find((each) => hasTag(ability.tags, each));
    if (tag !== undefined)
      yield {
        reason: 'TagsBlocked',
        detail: `the ability ${running.ability} blocks ${tag}`,
        tag,
        ability: running.ability,
      };
  }
  for (const active of layers.lasting.store.on(owner)) {
    const tag = active.isInhibited
      ? undefined
      : layers.lasting.store
          .definitionOf(active)
          .blockedAbilityTags.find((each) => hasTag(ability.tags, each));
    if (tag === undefined) continue;
    if (attempt.player?.seesEffects === false)
      yield { reason: 'TagsBlocked', detail: `an effect blocks ${tag}`, tag };
    else
      yield {
        reason: 'TagsBlocked',
        detail: `the effect ${active.effect} blocks ${tag}`,
        tag,
        effect: active.effect,
      };
  }
}

function* missingTagObstacles(
  layers: AbilityLayers,
  attempt: Attempt,
  ability: Ability,
): Generator<Obstacle> {
  for (const { whose, held, required } of tagTestsOf(layers, attempt, ability)) {
    for (const tag of required)
      if (!hasTag(held, tag)) yield { reason: 'TagsMissing', detail: `${whose} lacks ${tag}`, tag };
  }
}

interface TagTest {
  readonly whose: string;
  readonly held: readonly string[];
  readonly required: readonly string[];
  readonly blocked: readonly string[];
}

function tagTestsOf({ tags }: AbilityLayers, { owner, event }: Attempt, ability: Ability): TagTest[] {
  const own = {
    whose: 'its owner',
    held: tags.of(owner),
    required: ability.activationRequiredTags,
    blocked: ability.activationBlockedTags,
  };
  if (!event) return [own];
  return [
    own,
    {
      whose: "the event's instigator",
      held: tags.seenOn(event.instigator),
      required: ability.sourceRequiredTags,
      blocked: ability.sourceBlockedTags,
    },
    {
      whose: "the event's target",
      held: tags.seenOn(event.target),
      required: ability.targetRequiredTags,
      blocked: ability.targetBlockedTags,
    },
  ];
}

function rehearse(
  layers: AbilityLayers,
  { owner, level, setByCaller }: Attempt,
  name: string,
  target = owner,
): Evaluation {
  const spec = specFrom(layers.systems, name, owner, level, setByCaller);
  return new Evaluation(layers, spec, layers.systems.ownerFor(target) ?? target).asRehearsal();
}
