/** The waits on time, and on what happens to the ability's own system. */
import * as z from 'zod';
import { effectQueriesSchema, matchesAny, type EffectQuery } from '../../effects/effect-query.js';
import type { ActiveEffect } from '../../effects/effect-spec.js';
import { Evaluation } from '../../effects/evaluation.js';
import { magnitudeSchema } from '../../effects/magnitude.js';
import { ATTRIBUTES } from '../../formulas/formula-scope.js';
import { reference } from '../../kernel/markers.js';
import { TAGS } from '../../tags/tag-name.js';
import { hasTag, satisfies } from '../../tags/tag-query.js';
import { defineStep, timeoutFields, type StepOutcome } from '../ability-step.js';
import type { Run } from '../run.js';
import { cancelUnusable } from './flow.js';

export const WAIT = { go: 'wait' } as const;

function waitUnless(isOver: boolean): StepOutcome {
  return isOver ? undefined : WAIT;
}

export const waitDelayStep = defineStep({
  name: 'WaitDelay',
  description: 'Waits for a time.',
  schema: z.strictObject({ seconds: magnitudeSchema, ...timeoutFields }),
  run(params, run) {
    const seconds = run.evaluate(params.seconds);
    if (seconds === undefined) return cancelUnusable("WaitDelay's time");
    return seconds > 0 ? { go: 'wait', seconds } : undefined;
  },
  hears: () => false,
});

export const waitGameplayEventStep = defineStep({
  name: 'WaitGameplayEvent',
  description:
    "Waits for an event with this tag or one below it. Its actors become the ability's EventInstigator and EventTarget.",
  schema: z.strictObject({ tag: reference(TAGS), ...timeoutFields }),
  run: () => WAIT,
  hears: ({ tag }, signal) => signal.kind === 'event' && satisfies(signal.event.tag, tag),
  onHeard: (_params, signal, run) => signal.kind === 'event' && run.takeEvent(signal.event),
});

function isTagAsWanted({ tag, present }: { tag: string; present: boolean }, { layers, owner }: Run): boolean {
  return hasTag(layers.tags.of(owner), tag) === present;
}

export const waitTagStep = defineStep({
  name: 'WaitTag',
  description:
    'Waits until the owner holds a tag, or no longer does. If that is already so, it does not wait.',
  schema: z.strictObject({ tag: reference(TAGS), present: z.boolean().default(true), ...timeoutFields }),
  run: (params, run) => waitUnless(isTagAsWanted(params, run)),
  hears: (params, signal, run) => signal.kind === 'tags' && isTagAsWanted(params, run),
});

const waitAttributeSchema = z.strictObject({
  attribute: reference(ATTRIBUTES),
  atLeast: z.number().optional(),
  atMost: z.number().optional(),
  ...timeoutFields,
});

/** With no bound, it is within range once it has moved from `previous`. */
function isWithin(
  { attribute, atLeast, atMost }: z.output<typeof waitAttributeSchema>,
  { layers, owner }: Run,
  previous?: number,
): boolean {
  const current = layers.attributes.store.find(owner, attribute)?.current;
  if (current === undefined) return false;
  if (atLeast === undefined && atMost === undefined) return previous !== undefined && previous !== current;
  return current >= (atLeast ?? -Infinity) && current <= (atMost ?? Infinity);
}

export const waitAttributeStep = defineStep({
  name: 'WaitAttribute',
  description:
    "Waits until one of the owner's current values is within bounds, or with no bounds, until it changes.",
  schema: waitAttributeSchema,
  run: (params, run) => waitUnless(isWithin(params, run)),
  hears: (params, signal, run) =>
    signal.kind === 'attribute' && signal.name === params.attribute && isWithin(params, run, signal.previous),
});

function isMatch(queries: readonly EffectQuery[], active: ActiveEffect, { layers, owner }: Run): boolean {
  return matchesAny(queries, new Evaluation(layers, active, owner));
}

export const waitEffectRemovedStep = defineStep({
  name: 'WaitEffectRemoved',
  description: 'Waits until a matching effect leaves the owner. With none there, it does not wait.',
  schema: z.strictObject({ queries: effectQueriesSchema, ...timeoutFields }),
  run: ({ queries }, run) =>
    waitUnless(!run.layers.lasting.store.on(run.owner).some((active) => isMatch(queries, active, run))),
  hears: ({ queries }, signal, run) =>
    signal.kind === 'effect-removed' && isMatch(queries, signal.active, run),
});
