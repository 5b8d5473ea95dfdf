import * as z from 'zod';
import { ACTOR_CLASSES } from '../../actors/actor-classes.js';
import type { Actor } from '../../actors/actor.js';
import { byId } from '../../actors/space.js';
import { reference } from '../../kernel/markers.js';
import type { Search } from '../search.js';
import { defineTask } from '../targeting-task.js';

export const selectionFields = {
  ignoreSource: z.boolean().default(true),
  ignoreInstigator: z.boolean().default(true),
};

type Selection = z.output<z.ZodObject<typeof selectionFields>>;

/** Whom a selection leaves out. An instigator that is also the source goes by `ignoreSource`. */
export function leftOutBy(
  { ignoreSource, ignoreInstigator }: Selection,
  { request }: Search,
): (actor: Actor) => boolean {
  const ignored = request.params.ignore && new Set(request.params.ignore);
  return (actor) =>
    (actor === request.source ? ignoreSource : ignoreInstigator && actor === request.instigator) ||
    (ignored?.has(actor.id) ?? false);
}

export function selectActors(selection: Selection, search: Search, actors: readonly Actor[]): void {
  const isLeftOut = leftOutBy(selection, search);
  search.selectAll(actors.filter((actor) => !isLeftOut(actor)));
}

export const selectSourceActorTask = defineTask({
  name: 'SelectSourceActor',
  description: 'Takes the source itself.',
  schema: z.strictObject({}),
  run: (_params, search) =>
    selectActors({ ignoreSource: false, ignoreInstigator: false }, search, [search.request.source]),
});

export const selectActorsTask = defineTask({
  name: 'SelectActors',
  description: 'Takes every actor of a class and its subclasses, wherever it is, by id.',
  schema: z.strictObject({ class: reference(ACTOR_CLASSES).prefault('Actor'), ...selectionFields }),
  run: (params, search) =>
    selectActors(
      params,
      search,
      search.layers.actors.ofClass(params.class).sort((a, b) => byId({ actor: a }, { actor: b })),
    ),
});
