import * as z from 'zod';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import type { Kernel } from '../kernel/kernel.js';
import { pageBy, pageFields } from '../kernel/paging.js';
import { succeed, type Result } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import { ACTOR_CLASSES } from './actor-classes.js';
import type { Actor } from './actor.js';
import type { Actors } from './actors.js';

export interface ActorLayers {
  readonly kernel: Kernel;
  readonly actors: Actors;
}

/** Of a command about one actor. */
export const onActorSchema = z.strictObject({ actor: lookupSchema });

export function withActor<Value>(
  { actors }: ActorLayers,
  id: string,
  act: (actor: Actor) => Result<Value>,
): Result<Value> {
  const actor = actors.require(id);
  return actor.ok ? act(actor.value) : actor;
}

/** The reply of a command that changed an actor: how it stands once the consequences have run. */
export function settledView({ kernel, actors }: ActorLayers, outcome: Result<Actor>): Result<object> {
  if (!outcome.ok) return outcome;
  kernel.work.finish();
  return succeed(actors.describe(outcome.value));
}

export const destroyActor = defineCommand({
  type: 'destroyActor',
  schema: onActorSchema,
  run: (layers: ActorLayers, { actor }) =>
    withActor(layers, actor, (found) => succeed(layers.actors.destroy(found))),
});

export const getActor = defineQuery({
  type: 'getActor',
  schema: onActorSchema,
  run: (layers: ActorLayers, { actor }) =>
    withActor(layers, actor, (found) => succeed(layers.actors.describe(found))),
});

export const listActors = defineQuery({
  type: 'listActors',
  schema: z.strictObject({
    class: nameSchema.optional().describe('Only actors of this class and its subclasses.'),
    ...pageFields,
  }),
  run({ kernel, actors }: ActorLayers, query) {
    const className =
      query.class === undefined ? undefined : kernel.definitions.find(ACTOR_CLASSES, query.class);
    if (className && !className.ok) return className;
    const matching = className ? actors.ofClass(className.value) : actors.all();
    return succeed(
      pageBy(
        matching,
        ({ id }) => id,
        query,
        (actor) => actors.describe(actor),
      ),
    );
  },
});
