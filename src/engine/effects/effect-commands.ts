import * as z from 'zod';
import { onActorSchema } from '../actors/actor-commands.js';
import type { Actor } from '../actors/actor.js';
import { withSystem } from '../attributes/attribute-layers.js';
import { findNamed } from '../attributes/system-commands.js';
import { defineCommand, lookupSchema } from '../kernel/command.js';
import { quote } from '../kernel/findings.js';
import { mapResult, refuse, succeed, type Result } from '../kernel/result.js';
import { idSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { useTagKeys, useTags } from '../tags/use-tags.js';
import { applyEffectTo } from './application.js';
import { EFFECTS } from './effect-definition.js';
import type { EffectLayers as Layers } from './effect-layers.js';
import { givenEffectQuerySchema, matchesAny, useEffectQuery, type EffectQuery } from './effect-query.js';
import {
  effectContextSchema,
  levelSchema,
  specFrom,
  stacksSchema,
  type ActiveEffect,
  type EffectSpec,
} from './effect-spec.js';
import { Evaluation } from './evaluation.js';

export const setByCallerSchema = namedRecord(z.number()).optional().describe('Values by tag.');

const applySchema = onActorSchema.extend({
  effect: nameSchema,
  source: idSchema.optional().describe('By default, the target itself.'),
  level: levelSchema.default(1),
  stacks: stacksSchema.default(1),
  setByCaller: setByCallerSchema,
  context: effectContextSchema.optional(),
});

function specOf(layers: Layers, owner: Actor, input: z.output<typeof applySchema>): Result<EffectSpec> {
  const { kernel } = layers;
  const effect = kernel.definitions.use(EFFECTS, input.effect);
  if (!effect.ok) return effect;
  const source = findNamed(layers, input.source);
  if (!source.ok) return source;
  const causer = findNamed(layers, input.context?.causer);
  if (!causer.ok) return causer;
  const setByCaller = input.setByCaller ? useTagKeys(kernel, input.setByCaller) : succeed(null);
  if (!setByCaller.ok) return setByCaller;
  const tags = input.context?.tags && useTags(kernel, input.context.tags);
  if (tags && !tags.ok) return tags;
  const context = input.context ? { ...input.context, ...(tags && { tags: tags.value }) } : null;
  const spec = specFrom(layers.systems, effect.value, source.value ?? owner, input.level, setByCaller.value);
  spec.stacks = input.stacks;
  spec.context = context;
  return succeed(spec);
}

export const applyEffect = defineCommand({
  type: 'applyEffect',
  schema: applySchema,
  run: (layers: Layers, input) =>
    withSystem(layers, input.actor, (owner) => {
      layers.lasting.store.fetchAhead(owner);
      const spec = specOf(layers, owner, input);
      if (!spec.ok) return spec;
      const named = new Set(
        layers.lasting.store.definitionOf(spec.value).modifiers.map(({ attribute }) => attribute),
      );
      const skipped = [...named].filter((attribute) => !layers.attributes.store.find(owner, attribute));
      return mapResult(applyEffectTo(layers, owner, spec.value), (active) => ({
        handle: active?.id ?? null,
        stacks: (active ?? input).stacks,
        skipped,
      }));
    }),
});

const stacksToRemoveSchema = stacksSchema.optional().describe('All of them by default.');

export const removeEffect = defineCommand({
  type: 'removeEffect',
  schema: onActorSchema.extend({ handle: lookupSchema, stacks: stacksToRemoveSchema }),
  run: (layers: Layers, { actor, handle, stacks }) =>
    withSystem(layers, actor, (owner) => {
      const active = layers.lasting.store.on(owner).find(({ id }) => id === handle);
      if (!active)
        return refuse(
          'not_found',
          `The actor ${quote(actor)} has no effect with the handle ${quote(handle)}. It may have run out.`,
        );
      return succeed(layers.lasting.remove(active, 'removed', stacks));
    }),
});

/** Returns those that matched. */
export function removeMatching(
  layers: Layers,
  owner: Actor,
  queries: readonly EffectQuery[],
  options: { stacks?: number | undefined; sparing?: ActiveEffect | undefined },
): ActiveEffect[] {
  const matching = layers.lasting.store
    .on(owner)
    .filter(
      (active) => active !== options.sparing && matchesAny(queries, new Evaluation(layers, active, owner)),
    );
  for (const active of matching) layers.lasting.remove(active, 'removed', options.stacks);
  return matching;
}

export const removeEffects = defineCommand({
  type: 'removeEffects',
  schema: onActorSchema.extend({ query: givenEffectQuerySchema, stacks: stacksToRemoveSchema }),
  run: (layers: Layers, { actor, query, stacks }) =>
    withSystem(layers, actor, (owner) =>
      mapResult(useEffectQuery(layers.kernel, query), (used) => ({
        handles: removeMatching(layers, owner, [used], { stacks }).map(({ id }) => id),
      })),
    ),
});
