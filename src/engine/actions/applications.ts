import * as z from 'zod';
import { foldName } from '../kernel/names.js';
import { recordSchema, type Collection } from '../kernel/records.js';
import { describeThrown, type Failure } from '../kernel/result.js';
import { jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import type { ActionPlan, Applicant, PlannedPart } from './action-plans.js';
import { ACTIONS, type ActionLayers, type ActionType } from './action-type.js';

const appliedPartSchema = z.strictObject({
  source: z.int(),
  type: nameSchema,
  fingerprint: z.string(),
  claim: z.string().optional(),
  /** Kept only for a type with an `undo` of its own. */
  undo: z.strictObject({ part: namedRecord(jsonSchema), state: jsonSchema }).optional(),
});

const applicationSchema = recordSchema
  .extend({
    kind: z.enum(['feature', 'experience']),
    name: nameSchema,
    parts: z.array(appliedPartSchema),
  })
  .refine((each) => each.id === idOf(each), { message: 'It does not fit the kind and name.', path: ['id'] });

type AppliedPart = z.output<typeof appliedPartSchema>;

/** A feature's or an experience's actions, as they stand in one world. */
export type Application = z.output<typeof applicationSchema>;

/** Applies and undoes actions, and records which are in place. A world has one application for its experience. */
export class Applications {
  readonly #applications: Collection<Application>;
  /** The plan that each was last brought in line with, so that an unchanged one costs nothing. */
  readonly #plans = new Map<Application, ActionPlan>();

  constructor(private readonly layers: ActionLayers) {
    this.#applications = layers.kernel.records.claim('applications', applicationSchema);
    for (const application of this.all()) this.#label(application, application.parts);
  }

  /** In the order in which they were applied. */
  all(): Application[] {
    return [...this.#applications.values()];
  }

  find(applicant: Applicant): Application | undefined {
    return this.#applications.get(idOf(applicant));
  }

  /**
   * Brings an applicant's actions in line with a plan. New parts go in before old ones come out, so what
   * both give never blinks. If one fails, the new ones are undone and the failure is returned.
   */
  converge(applicant: Applicant, plan: ActionPlan): Failure | undefined {
    const { kernel } = this.layers;
    let application = this.find(applicant);
    if (application?.name === applicant.name && this.#plans.get(application) === plan) return undefined;

    const stale = [...(application?.parts ?? [])];
    const kept = new Map<PlannedPart, AppliedPart>();
    for (const planned of plan.flat()) {
      const index = stale.findIndex(({ fingerprint }) => fingerprint === planned.fingerprint);
      const [applied] = index < 0 ? [] : stale.splice(index, 1);
      if (applied) kept.set(planned, applied);
    }
    if (application) this.#vacate(application, stale, plan);

    const parts: AppliedPart[] = [];
    const failure = this.#applyAll(applicant, plan, kept, parts);
    if (failure) {
      this.#undo(
        applicant,
        parts.filter((part) => !application?.parts.includes(part)),
      );
      return failure;
    }
    this.#undo(
      applicant,
      stale.filter((part) => application?.parts.includes(part)),
    );
    application ??= this.#applications.add({
      id: idOf(applicant),
      serial: kernel.nextSerial(),
      ...applicant,
      parts,
    });
    if (application.name !== applicant.name || !isSameList(application.parts, parts))
      this.#applications.touch(application);
    Object.assign(application, { name: applicant.name, parts });
    this.#label(applicant, parts);
    this.#plans.set(application, plan);
    return undefined;
  }

  /** Gives the parts of a world that was just loaded whatever was not stored with them. */
  resume({ parts }: Application, plan: ActionPlan): void {
    const planned = new Map(plan.flat().map((each) => [each.fingerprint, each]));
    for (const { fingerprint, source } of parts) {
      const each = planned.get(fingerprint);
      if (each) this.#typeOf(each)?.inWorld?.resume?.(each.part, this.layers, source);
    }
  }

  /** Takes out now what could not stand beside `successors`, other than the parts of `sparing`. */
  makeWay(application: Application, successors: ActionPlan, sparing: ActionPlan = []): void {
    const spared = new Set(sparing.flat().map(({ fingerprint }) => fingerprint));
    this.#vacate(
      application,
      application.parts.filter(({ fingerprint }) => !spared.has(fingerprint)),
      successors,
    );
  }

  remove(application: Application): void {
    this.#undo(application, application.parts);
    this.#applications.delete(application);
    this.#plans.delete(application);
  }

  /** Only what is in the way goes early, since a successor that fails cannot bring it back as it was. */
  #vacate(application: Application, candidates: readonly AppliedPart[], successors: ActionPlan): void {
    const claimed = new Set(successors.flat().map(({ claim }) => claim));
    const exclusive = candidates.filter(({ claim }) => claim !== undefined && claimed.has(claim));
    if (exclusive.length === 0) return;
    this.#undo(application, exclusive);
    application.parts = application.parts.filter((part) => !exclusive.includes(part));
    this.#applications.touch(application);
    this.#plans.delete(application);
  }

  /** Fills `parts` as it goes, so that the caller knows what to undo. */
  #applyAll(
    applicant: Applicant,
    plan: ActionPlan,
    kept: ReadonlyMap<PlannedPart, AppliedPart>,
    parts: AppliedPart[],
  ): Failure | undefined {
    const { work } = this.layers.kernel;
    for (const action of plan) {
      const what = `The action ${action[0]?.type} of ${applicant.name}`;
      try {
        work.begin(`${applicant.name}: ${action[0]?.type}`);
        if (action.length > 1) work.allowFor(action.length);
        for (const planned of action) {
          const applied = kept.get(planned);
          const refusal = applied ? void parts.push(applied) : this.#apply(applicant, planned, parts);
          if (refusal) return { code: refusal.code, message: `${what} was refused: ${refusal.message}` };
        }
        work.finish();
      } catch (thrown) {
        return { code: 'action_failed', message: `${what} threw: ${describeThrown(thrown)}` };
      }
    }
    return undefined;
  }

  #apply(
    applicant: Applicant,
    { type, part, fingerprint, claim }: PlannedPart,
    parts: AppliedPart[],
  ): Failure | undefined {
    const { kernel } = this.layers;
    const action = this.#typeOf({ type })?.inWorld;
    if (!action) return { code: 'unknown_type', message: 'The code that defines it is not loaded.' };
    const applied: AppliedPart = {
      source: kernel.nextSerial(),
      type,
      fingerprint,
      ...(claim !== undefined && { claim }),
    };
    parts.push(applied);
    this.#label(applicant, [applied]);
    const outcome = kernel.sources.as(applied.source, () => action.apply(part, this.layers));
    if (!outcome.ok) return { code: outcome.error.code, message: outcome.error.detail };
    if (action.undo) applied.undo = { part, state: outcome.value ?? null };
    return undefined;
  }

  /** In reverse. Init states are checked again only once all have gone. */
  #undo({ kind, name }: Applicant, parts: readonly AppliedPart[]): void {
    if (parts.length === 0) return;
    const { kernel } = this.layers;
    kernel.work.begin(`${name}: teardown`);
    for (const { source, type, undo } of parts.toReversed()) {
      try {
        if (undo)
          kernel.work.exempt(() =>
            kernel.sources.as(source, () =>
              this.#typeOf({ type })?.inWorld?.undo?.(undo.part, this.layers, undo.state),
            ),
          );
      } catch (thrown) {
        const error = {
          code: 'action_failed',
          message: `Undoing the action ${type} threw: ${describeThrown(thrown)}`,
        };
        kernel.emit('action.undo-failed', { [kind]: name, error });
      }
      kernel.sources.release(source);
    }
    kernel.work.finish();
  }

  #label({ kind, name }: Applicant, parts: readonly AppliedPart[]): void {
    for (const { source } of parts) this.layers.kernel.sources.label(source, { [kind]: name });
  }

  #typeOf({ type }: { readonly type: string }): ActionType | undefined {
    return this.layers.kernel.content.findType<ActionType>(ACTIONS, type);
  }
}

function idOf({ kind, name }: Applicant): string {
  return kind === 'experience' ? kind : `feature:${foldName(name)}`;
}

function isSameList(first: readonly unknown[], second: readonly unknown[]): boolean {
  return first.length === second.length && first.every((item, index) => item === second[index]);
}
