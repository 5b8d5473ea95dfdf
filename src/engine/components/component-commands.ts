import * as z from 'zod';
import { onActorSchema, settledView, withActor } from '../actors/actor-commands.js';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import type { Kernel } from '../kernel/kernel.js';
import { pageBy, pageFields } from '../kernel/paging.js';
import { mapResult, refuse, succeed, type Refused } from '../kernel/result.js';
import { idSchema, jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import type { ComponentLayers as Layers } from './component-layers.js';
import { flagsSchema } from './component-requests.js';

const handleSchema = idSchema.optional().describe('Its handle. Left out, the world chooses one.');

/** Only a command is refused. What features add is bounded by their files. */
function refuseIfFull({ host }: Kernel, count: number, what: string): Refused | undefined {
  const limit = host.limits.maxRegistrations;
  if (count < limit) return undefined;
  return refuse('too_large', `A world may have ${limit} ${what} (--max-registrations). Release one first.`);
}

export const updateComponent = defineCommand({
  type: 'updateComponent',
  schema: onActorSchema.extend({
    component: lookupSchema,
    properties: namedRecord(jsonSchema).describe('Merged into those that it has.'),
  }),
  run: (layers: Layers, input) =>
    withActor(layers, input.actor, (actor) => {
      const { components } = layers;
      const component = components.require(actor, input.component);
      return component.ok
        ? mapResult(components.merge(actor, component.value, input.properties), (each) =>
            components.describe(each),
          )
        : component;
    }),
});

export const addReceiver = defineCommand({
  type: 'addReceiver',
  schema: onActorSchema,
  run: (layers: Layers, { actor }) =>
    withActor(layers, actor, (found) => {
      layers.receivers.set(found, true);
      return settledView(layers, succeed(found));
    }),
});

export const removeReceiver = defineCommand({
  type: 'removeReceiver',
  schema: onActorSchema,
  run: (layers: Layers, { actor }) =>
    withActor(layers, actor, (found) => succeed(layers.receivers.set(found, false))),
});

export const sendExtensionEvent = defineCommand({
  type: 'sendExtensionEvent',
  schema: onActorSchema.extend({ name: nameSchema.describe('`GameActorReady`, or any other name.') }),
  run: (layers: Layers, { actor, name }) =>
    withActor(layers, actor, (found) => {
      layers.receivers.send(found, name);
      return succeed({ delivered: layers.receivers.has(found) });
    }),
});

export const addComponentRequest = defineCommand({
  type: 'addComponentRequest',
  schema: z.strictObject({
    id: handleSchema,
    actorClass: nameSchema,
    componentClass: nameSchema,
    flags: flagsSchema,
  }),
  run: ({ kernel, requests, extensions }: Layers, input) =>
    refuseIfFull(kernel, extensions.count, 'component requests') ??
    mapResult(requests.add(input), (request) => requests.describe(request)),
});

export const releaseComponentRequest = defineCommand({
  type: 'releaseComponentRequest',
  schema: z.strictObject({ id: lookupSchema }),
  run: ({ requests, extensions }: Layers, { id }) =>
    mapResult(requests.require(id), (request) => extensions.release(request)),
});

export const getComponentRequest = defineQuery({
  type: 'getComponentRequest',
  schema: z.strictObject({ id: lookupSchema }),
  run: ({ requests }: Layers, { id }) =>
    mapResult(requests.require(id), (request) => requests.describe(request)),
});

export const listComponentRequests = defineQuery({
  type: 'listComponentRequests',
  schema: z.strictObject(pageFields),
  run: ({ requests }: Layers, page) =>
    succeed(
      pageBy(
        requests.all(),
        ({ id }) => id,
        page,
        (request) => requests.describe(request),
      ),
    ),
});

export const addExtensionHandler = defineCommand({
  type: 'addExtensionHandler',
  schema: z.strictObject({ id: handleSchema, actorClass: nameSchema }),
  run: ({ kernel, handlers }: Layers, { id, actorClass }) =>
    refuseIfFull(kernel, handlers.count, 'extension handlers') ??
    mapResult(handlers.add(id, actorClass), (handler) => handlers.describe(handler)),
});

export const releaseExtensionHandler = defineCommand({
  type: 'releaseExtensionHandler',
  schema: z.strictObject({ id: lookupSchema }),
  run: ({ handlers }: Layers, { id }) => handlers.release(id),
});

export const listExtensionHandlers = defineQuery({
  type: 'listExtensionHandlers',
  schema: z.strictObject(pageFields),
  run: ({ handlers }: Layers, page) =>
    succeed(
      pageBy(
        handlers.all(),
        ({ id }) => id,
        page,
        (handler) => handlers.describe(handler),
      ),
    ),
});
