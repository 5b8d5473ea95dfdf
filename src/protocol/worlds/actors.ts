import { moveActor } from '../../engine/abilities/steering.js';
import { destroyActor, getActor, listActors } from '../../engine/actors/actor-commands.js';
import { spawnActor, updateActor } from '../../engine/world/actor-definitions.js';
import { pageOf } from '../queries.js';
import { operationRoute } from './operation-route.js';
import { actorSchema } from './views.js';

export const actorRoutes = {
  spawnActor: operationRoute('POST /actors', spawnActor, {
    summary: 'Spawn an actor',
    example: { id: 'hero-1', class: 'Hero', location: { x: 100 }, team: 1 },
    reply: actorSchema,
    creates: true,
    errors: ['already_exists', 'feature_inactive', 'unknown_reference'],
  }),
  listActors: operationRoute('GET /actors', listActors, {
    summary: 'List actors, by id',
    reply: pageOf(actorSchema),
    errors: ['unknown_reference'],
  }),
  getActor: operationRoute('GET /actors/{actor}', getActor, {
    summary: 'Read an actor: its components and who added them, its init states and what blocks them',
    reply: actorSchema,
  }),
  updateActor: operationRoute('PATCH /actors/{actor}', updateActor, {
    summary: "Change some of an actor's fields",
    example: { facts: { PawnData: true } },
    reply: actorSchema,
    errors: ['unknown_reference'],
  }),
  moveActor: operationRoute('POST /actors/{actor}/move', moveActor, {
    summary: "Set an actor moving at its class's speed, or stop it",
    example: { direction: { x: 1 } },
    reply: actorSchema,
  }),
  destroyActor: operationRoute('DELETE /actors/{actor}', destroyActor, {
    summary: 'Destroy an actor, and clear every link to it',
  }),
};
