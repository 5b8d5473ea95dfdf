import * as z from 'zod';
import { onActorSchema } from '../actors/actor-commands.js';
import type { Actor } from '../actors/actor.js';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import { mapResult, succeed, type Result } from '../kernel/result.js';
import { idSchema, nameSchema } from '../kernel/schemas.js';
import { givenTagQuerySchema, matchesQuery } from '../tags/tag-query.js';
import { useTag, useTagQuery } from '../tags/use-tags.js';
import { withSystem, type AttributeLayers as Layers } from './attribute-layers.js';

export const getAbilitySystem = defineQuery({
  type: 'getAbilitySystem',
  schema: onActorSchema,
  run: (layers: Layers, { actor }) =>
    withSystem(layers, actor, (owner) => succeed(layers.systems.describe(owner))),
});

const onTagSchema = onActorSchema.extend({ tag: lookupSchema });

function setLooseTag(
  layers: Layers,
  { actor, tag }: z.output<typeof onTagSchema>,
  isHeld: boolean,
): Result<object> {
  return withSystem(layers, actor, (owner) =>
    mapResult(useTag(layers.kernel, tag), (declared) => {
      layers.tags.setLoose(owner, declared, isHeld);
      return { tag: declared, count: layers.tags.of(owner).filter((each) => each === declared).length };
    }),
  );
}

export const addTag = defineCommand({
  type: 'addTag',
  schema: onTagSchema,
  run: (layers: Layers, input) => setLooseTag(layers, input, true),
});

export const removeTag = defineCommand({
  type: 'removeTag',
  schema: onTagSchema,
  run: (layers: Layers, input) => mapResult(setLooseTag(layers, input, false), () => undefined),
});

export const queryTags = defineQuery({
  type: 'queryTags',
  schema: onActorSchema.extend({ query: givenTagQuerySchema }),
  run: (layers: Layers, { actor, query }) =>
    withSystem(layers, actor, (owner) =>
      mapResult(useTagQuery(layers.kernel, query), (used) => ({
        matches: matchesQuery(layers.tags.of(owner), used),
      })),
    ),
});

/** An actor that a body may name. */
export function findNamed(
  { actors }: Pick<Layers, 'actors'>,
  id: string | undefined,
): Result<Actor | undefined> {
  return id === undefined ? succeed(undefined) : actors.require(id, 'unknown_reference');
}

export const sendGameplayEvent = defineCommand({
  type: 'sendGameplayEvent',
  schema: onActorSchema.extend({
    tag: nameSchema,
    instigator: idSchema.optional(),
    target: idSchema.optional(),
    magnitude: z.number().optional(),
  }),
  run: (layers: Layers, input) =>
    withSystem(layers, input.actor, (owner) => {
      const [tag, instigator, target] = [
        useTag(layers.kernel, input.tag),
        findNamed(layers, input.instigator),
        findNamed(layers, input.target),
      ];
      if (!tag.ok) return tag;
      if (!instigator.ok) return instigator;
      return mapResult(target, (found) => {
        layers.systems.sendEvent(owner, {
          tag: tag.value,
          instigator: instigator.value,
          target: found,
          magnitude: input.magnitude,
        });
        return { tag: tag.value };
      });
    }),
});
