import * as z from 'zod';
import { onActorSchema, withActor } from '../actors/actor-commands.js';
import { refTo } from '../actors/actor-ref.js';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import { mapResult, succeed } from '../kernel/result.js';
import { idSchema, nameSchema } from '../kernel/schemas.js';
import { secondsSchema, toMicroseconds } from '../kernel/time.js';
import { useTag } from '../tags/use-tags.js';
import type { TargetingLayers as Layers } from './targeting-layers.js';
import { TARGETING_PRESETS } from './targeting-task.js';

export const getTarget = defineQuery({
  type: 'getTarget',
  schema: onActorSchema,
  run: (layers: Layers, { actor }) =>
    withActor(layers, actor, (found) => succeed(layers.targets.describe(found))),
});

export const setTargetTracker = defineCommand({
  type: 'setTargetTracker',
  schema: onActorSchema.extend({
    preset: nameSchema,
    interval: secondsSchema.min(0.001, 'An interval is at least 0.001 seconds.'),
  }),
  run: (layers: Layers, { actor, preset, interval }) =>
    withActor(layers, actor, (found) =>
      mapResult(layers.kernel.definitions.use(TARGETING_PRESETS, preset), (name) => {
        layers.targets.track(found, name, toMicroseconds(interval));
        return layers.targets.describe(found);
      }),
    ),
});

export const removeTargetTracker = defineCommand({
  type: 'removeTargetTracker',
  schema: onActorSchema,
  run: (layers: Layers, { actor }) =>
    withActor(layers, actor, (found) => succeed(layers.targets.stopTracking(found))),
});

const onOverrideSchema = onActorSchema.extend({ tag: lookupSchema });

export const setTargetOverride = defineCommand({
  type: 'setTargetOverride',
  schema: onOverrideSchema.extend({
    target: idSchema,
    priority: z.number().default(0).describe('The highest wins, then the newest.'),
  }),
  run: (layers: Layers, input) =>
    withActor(layers, input.actor, (actor) => {
      const tag = useTag(layers.kernel, input.tag);
      if (!tag.ok) return tag;
      return mapResult(layers.actors.require(input.target, 'unknown_reference'), (target) => {
        layers.targets.override(actor, {
          tag: tag.value,
          target: refTo(target),
          priority: input.priority,
          holder: null,
        });
        return layers.targets.describe(actor);
      });
    }),
});

export const removeTargetOverride = defineCommand({
  type: 'removeTargetOverride',
  schema: onOverrideSchema,
  run: (layers: Layers, input) =>
    withActor(layers, input.actor, (actor) =>
      mapResult(useTag(layers.kernel, input.tag), (tag) =>
        layers.targets.dropOverrides(actor, (override) => override.tag === tag),
      ),
    ),
});
