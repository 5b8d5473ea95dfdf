import type * as z from 'zod';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import { Search, type SearchLayers, type SearchRequest } from './search.js';
import { traceParamsSchema, type TraceParams } from './sizes.js';
import { presetOf, TARGETING_PRESETS, type Tasks } from './targeting-task.js';

const CANDIDATES_PER_UNIT_OF_WORK = 16;

export const targetingParamsFields = {
  targetingParams: traceParamsSchema
    .nullable()
    .optional()
    .describe("Overrides a preset's trace in all of this actor's requests."),
};

type Fields = z.output<z.ZodObject<typeof targetingParamsFields>>;

export interface FinishedSearch {
  readonly search: Search;
  /** It depends only on what was found, never on the index, so that a loaded world spends the same. */
  readonly work: number;
}

/** Runs lists of targeting tasks. */
export class Searches {
  readonly #params: ActorPart<TraceParams>;

  constructor(private readonly layers: SearchLayers) {
    const { kernel, actors } = layers;
    this.#params = new ActorPart(kernel, actors, 'targetingParams', traceParamsSchema, () => ({}));
    const set = (actor: Actor, { targetingParams }: Fields): void => {
      if (targetingParams) this.#params.set(actor, targetingParams);
      else if (targetingParams === null) this.#params.clear(actor);
    };
    actors.addAspect<Fields>({
      spawned: set,
      updated(actor, fields) {
        const { targetingParams } = fields;
        if (targetingParams === undefined) return;
        set(actor, fields);
        actors.emit('actor.updated', actor, { targetingParams });
      },
      describe: (actor) => ({ targetingParams: this.#params.get(actor) ?? null }),
    });
  }

  run(tasks: Tasks, request: SearchRequest): FinishedSearch {
    const own = this.#params.get(request.source);
    const search = new Search(
      this.layers,
      own ? { ...request, params: merge(own, request.params) } : request,
    );
    let handled = 0;
    for (const { type, params } of tasks) {
      search.task = type.name;
      type.run(params, search);
      handled += search.candidates.length;
    }
    return { search, work: 1 + Math.floor(handled / CANDIDATES_PER_UNIT_OF_WORK) };
  }

  /** For a tracker or an ability. It counts against the work budget. */
  runPreset(preset: string, source: Actor, more: Partial<SearchRequest> = {}): Search {
    const { content, definitions, work } = this.layers.kernel;
    const tasks = definitions.canUse(TARGETING_PRESETS, preset) ? presetOf(content, preset) : [];
    const plain = {
      source,
      instigator: undefined,
      origin: source.location,
      level: 1,
      params: {},
      sourceObject: null,
      isDebug: false,
      isInline: false,
    };
    const finished = this.run(tasks, { ...plain, ...more });
    work.spend(preset, finished.work);
    return finished.search;
  }
}

/** A request's params beat its source's, but for `ignore`, where both count. */
function merge(own: TraceParams, given: TraceParams): TraceParams {
  return { ...own, ...given, ignore: [...(own.ignore ?? []), ...(given.ignore ?? [])] };
}
