import * as z from 'zod';
import * as commands from '../../engine/components/component-commands.js';
import { REQUEST_FLAGS } from '../../engine/components/component-requests.js';
import { pageOf } from '../queries.js';
import { documented } from '../route.js';
import { operationRoute } from './operation-route.js';
import { actorSchema, componentSchema, originSchema } from './views.js';

const requestSchema = documented(
  'ComponentRequest',
  z.object({
    id: z.string(),
    actorClass: z.string(),
    componentClass: z.string(),
    flags: z.array(z.enum(REQUEST_FLAGS)),
    waitFor: z.string().nullable(),
    ...originSchema.shape,
    matches: z.int().describe('How many receivers it covers.'),
    nonReceivers: z
      .array(z.string())
      .describe('The first 100 actors of its class that it misses because they are not receivers.'),
    nonReceiverCount: z.int(),
  }),
  {
    id: 'trail',
    actorClass: 'Hero',
    componentClass: 'SnowTrail',
    flags: ['AddUnique'],
    waitFor: null,
    matches: 2,
    nonReceivers: [],
    nonReceiverCount: 0,
  },
);

const handlerSchema = documented(
  'ExtensionHandler',
  z.object({ id: z.string(), actorClass: z.string(), ...originSchema.shape }),
  {
    id: 'hud',
    actorClass: 'Hero',
  },
);

const deliverySchema = documented(
  'Delivery',
  z.object({ delivered: z.boolean().describe('False when the actor is no receiver.') }),
  {
    delivered: true,
  },
);

export const componentRoutes = {
  updateComponent: operationRoute('PATCH /actors/{actor}/components/{component}', commands.updateComponent, {
    summary: "Merge into a component's properties",
    example: { properties: { length: 5 } },
    reply: componentSchema,
  }),
  addReceiver: operationRoute('PUT /actors/{actor}/receiver', commands.addReceiver, {
    summary: 'Make an actor a receiver',
    reply: actorSchema,
  }),
  removeReceiver: operationRoute('DELETE /actors/{actor}/receiver', commands.removeReceiver, {
    summary: 'Stop an actor being a receiver, and take its injected components',
  }),
  sendExtensionEvent: operationRoute('POST /actors/{actor}/extension-events', commands.sendExtensionEvent, {
    summary: 'Send an extension event to an actor',
    example: { name: 'GameActorReady' },
    reply: deliverySchema,
  }),
  addComponentRequest: operationRoute('POST /component-requests', commands.addComponentRequest, {
    summary: 'Put a component on every receiver of a class, present and future',
    example: { id: 'trail', actorClass: 'Hero', componentClass: 'SnowTrail', flags: ['AddUnique'] },
    reply: requestSchema,
    creates: true,
    errors: ['already_exists', 'feature_inactive', 'unknown_reference', 'invalid_component_request'],
  }),
  listComponentRequests: operationRoute('GET /component-requests', commands.listComponentRequests, {
    summary: 'List component requests, and whom each reaches',
    reply: pageOf(requestSchema),
  }),
  getComponentRequest: operationRoute('GET /component-requests/{id}', commands.getComponentRequest, {
    summary: 'Read a component request',
    reply: requestSchema,
  }),
  releaseComponentRequest: operationRoute(
    'DELETE /component-requests/{id}',
    commands.releaseComponentRequest,
    {
      summary: 'Release a request. An instance goes with the last that shares it',
    },
  ),
  addExtensionHandler: operationRoute('POST /extension-handlers', commands.addExtensionHandler, {
    summary: "Listen to a class's extension events",
    description: "Its calls arrive on the world's stream as `extension.event`.",
    example: { id: 'hud', actorClass: 'Hero' },
    reply: handlerSchema,
    creates: true,
    errors: ['already_exists', 'feature_inactive', 'unknown_reference'],
  }),
  listExtensionHandlers: operationRoute('GET /extension-handlers', commands.listExtensionHandlers, {
    summary: 'List extension handlers',
    reply: pageOf(handlerSchema),
  }),
  releaseExtensionHandler: operationRoute(
    'DELETE /extension-handlers/{id}',
    commands.releaseExtensionHandler,
    { summary: 'Release a handler' },
  ),
};
