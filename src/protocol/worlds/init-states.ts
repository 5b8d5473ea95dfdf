import * as z from 'zod';
import { DEFAULT_INIT_STATES } from '../../engine/components/init-order.js';
import * as commands from '../../engine/components/init-state-commands.js';
import { nameSchema } from '../../engine/kernel/schemas.js';
import { queryListSchema, waitSchema } from '../queries.js';
import { documented, exampleOf } from '../route.js';
import { operationRoute } from './operation-route.js';
import { actorSchema, initStatesSchema } from './views.js';

const LONGEST_WAIT_SECONDS = 300;

const orderSchema = documented('InitStateOrder', z.object({ items: z.array(z.string()) }), {
  items: [...DEFAULT_INIT_STATES],
});

export const initStatesQuerySchema = z.strictObject({
  reached: nameSchema.optional().describe('The state to ask about. By default, the last.'),
  excluding: queryListSchema.optional().describe('Features to leave out.'),
  wait: waitSchema(0, LONGEST_WAIT_SECONDS).describe('Seconds to wait for the answer to be true.'),
});

export const getInitStatesRoute = operationRoute('GET /actors/{actor}/init-states', commands.getInitStates, {
  summary: "Ask, or wait, until all of an actor's features have reached a state",
  query: initStatesQuerySchema,
  reply: documented('InitProgress', z.object({ reached: z.boolean(), features: initStatesSchema }), {
    reached: false,
    features: exampleOf(actorSchema).initStates,
  }),
  errors: ['unknown_reference'],
});

export const initStateRoutes = {
  listInitStates: operationRoute('GET /init-states', commands.listInitStates, {
    summary: 'List the init states, in order',
    reply: orderSchema,
  }),
  addInitState: operationRoute('POST /init-states', commands.addInitState, {
    summary: "Add a state to this world's order",
    example: { state: 'InitState.Equipped', before: 'InitState.GameplayReady' },
    reply: orderSchema,
    creates: true,
    errors: ['already_exists', 'unknown_reference'],
  }),
  setInitState: operationRoute('PUT /actors/{actor}/init-states/{feature}', commands.setInitState, {
    summary: 'Register or advance a feature whose implementer is outside',
    description: 'It may skip states, and never goes back.',
    example: { state: 'InitState.DataAvailable' },
    reply: actorSchema,
    errors: ['already_exists', 'init_state_backwards', 'unknown_reference'],
  }),
  removeInitState: operationRoute('DELETE /actors/{actor}/init-states/{feature}', commands.removeInitState, {
    summary: 'Remove a feature whose implementer is outside',
    errors: ['already_exists'],
  }),
};
