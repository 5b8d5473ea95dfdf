/** The types that a project's code can add to targeting, and how each becomes one like the stock ones. */
import * as z from 'zod';
import { isList } from '../kernel/plain-data.js';
import type { Vector } from '../spatial/transform.js';
import type { Candidate, Search } from '../targeting/search.js';
import type { TaskType } from '../targeting/targeting-task.js';
import { filterBy } from '../targeting/tasks/filters.js';
import {
  targetingContext,
  type TargetingContext,
  type TraceShapeType,
} from '../targeting/tasks/select-trace.js';
import { selectActors } from '../targeting/tasks/selection.js';
import { blend } from '../targeting/tasks/sorts.js';
import { typeFields, worldFunctionSchema, type TypeOptions } from './project-types.js';

type Fields = Readonly<Record<string, unknown>>;

export interface CandidateContext extends TargetingContext {
  readonly candidate: {
    readonly actor: string;
    readonly score: number;
    readonly distance: number;
    readonly location: Vector;
  };
}

/** A task may have any of the three, and they run in this order. */
export interface TargetingTaskOptions<Params> extends TypeOptions<Params> {
  /**
   * Gives the ids of actors to add. Unknown ids are passed over. As in a stock selection, so are the source and
   * the instigator, unless the entry's `ignoreSource` or `ignoreInstigator` is false.
   */
  readonly select?: (params: Params, context: TargetingContext) => readonly string[];
  /** Anything but true drops the candidate. Text says why, in a debug answer. */
  readonly filter?: (params: Params, context: CandidateContext) => boolean | string;
  /** Blended as a stock sort's scores are, by the entry's own `ascending` and `weight` if it has them. */
  readonly score?: (params: Params, context: CandidateContext) => number;
}

export type TraceShapeOptions<Params> = TypeOptions<Params> & Pick<TraceShapeType<Params>, 'shape'>;

export const traceShapeOptionsSchema: z.ZodType<TraceShapeType> = z.strictObject({
  ...typeFields,
  shape: worldFunctionSchema<TraceShapeType['shape']>().unwrap(),
});

type Task = TargetingTaskOptions<Fields>;

export const targetingTaskOptionsSchema: z.ZodType<TaskType> = z
  .strictObject({
    ...typeFields,
    select: worldFunctionSchema<Task['select']>(),
    filter: worldFunctionSchema<Task['filter']>(),
    score: worldFunctionSchema<Task['score']>(),
  })
  .refine(({ select, filter, score }) => select ?? filter ?? score, 'A task needs select, filter or score.')
  .transform(({ select, filter, score, ...type }): TaskType => ({
    ...type,
    run(params, search) {
      if (select) addSelected(search, params, select(params, targetingContext(search)));
      if (filter) {
        filterBy(search, params.invert === true, {
          measure: (candidate) => filter(params, contextOf(search, candidate)),
          passes: (verdict) => verdict === true,
          tell: (verdict) =>
            typeof verdict === 'string'
              ? verdict.replace(/\.$/, '')
              : `${type.name} gives ${String(verdict)}`,
        });
      }
      if (!score) return;
      const order = {
        ascending: params.ascending !== false,
        weight: typeof params.weight === 'number' ? params.weight : 1,
      };
      blend(
        search,
        search.candidates.map((candidate) => score(params, contextOf(search, candidate))),
        order,
      );
    },
  }));

function addSelected(search: Search, params: Fields, ids: unknown): void {
  if (!isList(ids) || !ids.every((id) => typeof id === 'string'))
    throw new TypeError(`The targeting task ${search.task} must return a list of actors' ids from select.`);
  // An id may come from a request's `sourceObject`, and its actor may have gone since.
  const actors = [...new Set(ids)].flatMap((id) => search.layers.actors.get(id) ?? []);
  const selection = {
    ignoreSource: params.ignoreSource !== false,
    ignoreInstigator: params.ignoreInstigator !== false,
  };
  selectActors(selection, search, actors);
}

function contextOf(search: Search, candidate: Candidate): CandidateContext {
  const { actor, score, distance, location } = candidate;
  return {
    ...targetingContext(search, candidate),
    candidate: { actor: actor.id, score, distance, location: { ...location } },
  };
}
