import type { Actor } from '../actors/actor.js';
import type { SpaceLayers } from '../actors/movement.js';
import type { Hit } from '../actors/space.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { curveOf } from '../curves/curve.js';
import { specFrom } from '../effects/effect-spec.js';
import { Evaluation } from '../effects/evaluation.js';
import { bindFormula, formulaOf } from '../formulas/formula.js';
import { LARGEST_SIZE } from '../spatial/collider.js';
import { isZero, type Vector } from '../spatial/transform.js';
import { add, axesOf, distanceBetween, forwardOf, toWorld, type Axes } from '../spatial/vector.js';
import type { Size, TraceParams } from './sizes.js';

export type SearchLayers = SpaceLayers & AttributeLayers;

export interface Candidate {
  readonly actor: Actor;
  score: number;
  readonly distance: number;
  readonly location: Vector;
  /** From a trace. */
  readonly hit?: Hit;
}

export interface SearchRequest {
  readonly source: Actor;
  readonly instigator: Actor | undefined;
  readonly origin: Vector;
  readonly level: number;
  readonly params: TraceParams;
  readonly sourceObject: unknown;
  readonly isDebug: boolean;
  /** Whether its tasks came with it, so that nothing made from them may be remembered. */
  readonly isInline: boolean;
}

/** One run of a list of tasks. They work on `candidates`, which hold an actor once. */
export class Search {
  candidates: Candidate[] = [];
  readonly filteredOut: { readonly actor: string; readonly task: string; readonly reason: string }[] = [];
  readonly shapes: object[] = [];
  /** The type of the task that is running. */
  task = '';
  #axes: Axes | undefined;

  constructor(
    readonly layers: SearchLayers,
    readonly request: SearchRequest,
  ) {}

  /** The source's. */
  get axes(): Axes {
    return (this.#axes ??= axesOf(this.request.source.rotation));
  }

  get forward(): Vector {
    return this.#axes?.[0] ?? forwardOf(this.request.source.rotation);
  }

  /** The origin, moved by an offset in the source's frame. */
  placeAt(offset: Vector): Vector {
    const { origin } = this.request;
    return isZero(offset) ? origin : add(origin, toWorld(this.axes, offset));
  }

  /** A curve that gives less than nothing, or no number at all, gives 0. */
  sizeOf(size: Size = 0): number {
    if (typeof size === 'number') return size;
    const value =
      size.value *
      (size.curve === undefined ? 1 : curveOf(this.layers.kernel.content, size.curve)(this.request.level));
    return value > 0 ? Math.min(value, LARGEST_SIZE) : 0;
  }

  distanceTo({ actor }: Pick<Candidate, 'actor'>): number {
    return distanceBetween(this.request.origin, actor.location);
  }

  /** Selects actors where they stand. */
  selectAll(actors: readonly Actor[]): void {
    const { origin } = this.request;
    this.select(
      actors.map((actor) => {
        const { location } = actor;
        return { actor, score: 0, distance: distanceBetween(origin, location), location };
      }),
    );
  }

  /** Appends those that are not in the list yet. It may keep `found` as the list. */
  select(found: Candidate[]): void {
    const present =
      this.candidates.length > 0 ? new Set(this.candidates.map(({ actor }) => actor)) : undefined;
    this.candidates = present
      ? this.candidates.concat(found.filter(({ actor }) => !present.has(actor)))
      : found;
  }

  /** `reasonOf` is asked only for a debug answer. */
  keep(
    isKept: (candidate: Candidate, index: number) => boolean,
    reasonOf: (candidate: Candidate) => string,
  ): void {
    this.candidates = this.candidates.filter((candidate, index) => {
      if (isKept(candidate, index)) return true;
      if (this.request.isDebug)
        this.filteredOut.push({ actor: candidate.actor.id, task: this.task, reason: reasonOf(candidate) });
      return false;
    });
  }

  /** Its `results`, and with `debug` what was filtered out and the shapes. */
  describe(): Record<string, unknown> {
    const { request, filteredOut, shapes } = this;
    const results = this.candidates.map(describeCandidate);
    return request.isDebug ? { results, origin: request.origin, filteredOut, shapes } : { results };
  }

  /** `source` is the request's source, and `target` the candidate. */
  formula(text: string): (candidate: Candidate) => number {
    const { content } = this.layers.kernel;
    const formula = this.request.isInline ? bindFormula(content, text) : formulaOf(content, text);
    return (candidate) => formula(this.evaluationFor(candidate));
  }

  evaluationFor(candidate: Pick<Candidate, 'actor'>): Evaluation {
    const { systems } = this.layers;
    const spec = specFrom(systems, this.task, this.request.source, this.request.level);
    const evaluation = new Evaluation(
      this.layers,
      spec,
      systems.ownerFor(candidate.actor) ?? candidate.actor,
    );
    evaluation.variables = { distance: this.distanceTo(candidate) };
    return evaluation;
  }
}

/** As a reply shows it. Written out twice, since a spread here costs a tenth of a busy tick. */
function describeCandidate({ actor, score, distance, location, hit }: Candidate): object {
  if (!hit) return { actor: actor.id, score, distance, location };
  return {
    actor: actor.id,
    score,
    distance,
    location,
    impactPoint: hit.point,
    normal: hit.normal,
    blocking: hit.isBlocking,
    startPenetrating: hit.isPenetrating,
  };
}
