import * as z from 'zod';
import { onActorSchema, settledView, withActor } from '../actors/actor-commands.js';
import { defineCommand, defineQuery } from '../kernel/command.js';
import { mapResult, succeed } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import type { ComponentLayers as Layers } from './component-layers.js';

const onFeatureSchema = onActorSchema.extend({ feature: nameSchema });

export const setInitState = defineCommand({
  type: 'setInitState',
  schema: onFeatureSchema.extend({
    state: nameSchema.nullable().describe('Null registers the feature with no state.'),
  }),
  run: (layers: Layers, { actor, feature, state }) =>
    withActor(layers, actor, (found) =>
      settledView(
        layers,
        mapResult(layers.initStates.set(found, feature, state), () => found),
      ),
    ),
});

export const removeInitState = defineCommand({
  type: 'removeInitState',
  schema: onFeatureSchema,
  run: (layers: Layers, { actor, feature }) =>
    withActor(layers, actor, (found) => layers.initStates.remove(found, feature)),
});

export const getInitStates = defineQuery({
  type: 'getInitStates',
  schema: onActorSchema.extend({
    reached: nameSchema.optional(),
    excluding: z.array(nameSchema).default([]),
  }),
  run: (layers: Layers, { actor, reached, excluding }) =>
    withActor(layers, actor, (found) => {
      const { initStates } = layers;
      return mapResult(initStates.order.require(reached ?? initStates.order.states.at(-1) ?? ''), (goal) => ({
        reached: initStates.haveAllReached(found, goal, excluding),
        features: initStates.describe(found),
      }));
    }),
});

export const addInitState = defineCommand({
  type: 'addInitState',
  schema: z.strictObject({
    state: nameSchema.describe('A declared tag.'),
    before: nameSchema.optional(),
    after: nameSchema.optional().describe('With neither, the state goes last.'),
  }),
  run: ({ initStates }: Layers, { state, ...placement }) =>
    mapResult(initStates.addState(state, placement), () => ({ items: initStates.order.states })),
});

export const listInitStates = defineQuery({
  type: 'listInitStates',
  schema: z.strictObject({}),
  run: ({ initStates }: Layers) => succeed({ items: initStates.order.states }),
});
