import { Injectable } from '@nestjs/common';
import { addClaims, claimsToUndo, outlive, type Claim } from '../../engine/features/claims.js';
import { isAbove } from '../../engine/features/states.js';
import type { TargetRequest } from '../../engine/features/target-request.js';
import { succeed, type Result } from '../../engine/kernel/result.js';
import type { Change } from '../../protocol/changes.js';
import { ChangePlanner } from '../changes/change-planner.js';
import { ChangeWriter } from '../changes/change-writer.js';
import { together, type ControlEdit } from '../events/control-log.js';
import { TargetStore } from '../features/target-store.js';
import { ScheduleStore, type StoredSchedule } from './schedule-store.js';
import { endOf, startAfter, type Moment } from './timetable.js';

interface Claimed {
  readonly change: ControlEdit;
  readonly claims: Claim[];
}

/** What each moment of a schedule does. Its change and its new position are one write, so it fires once. */
@Injectable()
export class Firings {
  constructor(
    private readonly targets: TargetStore,
    private readonly planner: ChangePlanner,
    private readonly writer: ChangeWriter,
    private readonly store: ScheduleStore,
  ) {}

  fire(schedule: StoredSchedule, { kind, atMs }: Moment, nowMs: number): ControlEdit {
    if (kind === 'preload') return this.#preload(schedule);
    if (kind === 'start') return this.#start(schedule, atMs, nowMs);
    return together(
      this.giveBack(schedule),
      this.store.save({ ...schedule, endMs: null, claims: [] }, 'schedule.ended'),
    );
  }

  /** Puts back the targets that a schedule has claimed. The caller stores it without its claims. */
  giveBack({ id, claims: ended }: StoredSchedule): ControlEdit {
    const others = this.#others(id).flatMap(({ claims }) => claims);
    const undone = claimsToUndo(ended, others, (feature) => this.targets.revisionOf(feature));
    const change = this.writer.restore(
      new Map(undone.map(({ feature, before }) => [feature, before])),
      `schedule:${id}`,
      'Its window is over',
    );
    const restored = new Map(
      undone.map(({ feature }) => [feature, this.#revisionAfter(change.answer, feature)]),
    );
    return together(
      change,
      this.#editOthers(id, (claim) => outlive(claim, others, ended, restored)),
    );
  }

  /** A refusal is left for the start to report. */
  #preload(schedule: StoredSchedule): ControlEdit {
    const claimed = this.#claim(schedule, (requests) =>
      requests
        .filter(
          ({ feature, state }) =>
            isAbove(state, 'Registered') && isAbove('Loaded', this.targets.targetOf(feature)),
        )
        .map(({ feature }) => ({ feature, bound: 'atLeast', state: 'Loaded' })),
    );
    const { change, claims } = claimed.ok ? claimed.value : { change: {}, claims: schedule.claims };
    return together(
      change,
      this.store.save({ ...schedule, isPreloaded: true, claims }, 'schedule.preloaded'),
    );
  }

  #start(earlier: StoredSchedule, startMs: number, nowMs: number): ControlEdit {
    const endMs = endOf(earlier.timetable, startMs);
    const schedule = {
      ...earlier,
      startMs: startAfter(earlier.timetable, startMs),
      isPreloaded: false,
      error: null,
    };
    if (endMs !== null && endMs <= nowMs)
      return this.#skip({ ...schedule, outcome: 'Missed' }, 'schedule.missed');

    const claimed = this.#claim(schedule, (requests) => requests);
    if (!claimed.ok) {
      const error = { code: claimed.error.code, message: claimed.error.detail };
      return this.#skip({ ...schedule, lastStartMs: startMs, outcome: 'Failed', error }, 'schedule.failed');
    }
    const { change, claims } = claimed.value;
    const started = { ...schedule, lastStartMs: startMs, endMs, outcome: 'Done' } as const;
    if (endMs !== null) return together(change, this.store.save({ ...started, claims }, 'schedule.started'));
    // With no end it means its targets to stay, past the end of any window that has them now.
    const kept = (claim: Claim): Claim | undefined =>
      claims.some(({ feature }) => feature === claim.feature) ? undefined : claim;
    return together(
      change,
      this.#editOthers(schedule.id, kept),
      this.store.save({ ...started, claims: [] }, 'schedule.started'),
    );
  }

  /** A start that does not happen takes its preload back. */
  #skip(schedule: StoredSchedule, type: 'schedule.missed' | 'schedule.failed'): ControlEdit {
    if (schedule.endMs !== null) return this.store.save(schedule, type);
    return together(this.giveBack(schedule), this.store.save({ ...schedule, claims: [] }, type));
  }

  #claim(
    { id, terms, claims }: StoredSchedule,
    choose: (requests: TargetRequest[]) => TargetRequest[],
  ): Result<Claimed> {
    const read = this.planner.read(terms.targets, terms.scope);
    if (!read.ok) return read;
    const requests = choose(read.value);
    const plan = this.planner.plan(requests, terms);
    if (!plan.ok) return plan;
    const change = this.writer.prepare({
      requests,
      targets: plan.value,
      by: `schedule:${id}`,
      reason: terms.reason,
    });
    const added = Array.from(plan.value.keys(), (feature) => ({
      feature,
      before: this.targets.get(feature),
      beforeRevision: this.targets.revisionOf(feature),
      revision: this.#revisionAfter(change.answer, feature),
    }));
    return succeed({
      change,
      claims: addClaims(
        claims,
        added,
        this.#others(id).flatMap((other) => other.claims),
      ),
    });
  }

  #revisionAfter(change: Change | undefined, feature: string): number {
    return change && Object.hasOwn(change.after, feature)
      ? Number(change.id)
      : this.targets.revisionOf(feature);
  }

  #others(id: string): StoredSchedule[] {
    return this.store.unended().filter((other) => other.id !== id);
  }

  #editOthers(id: string, edit: (claim: Claim) => Claim | undefined): ControlEdit {
    return this.store.edit(
      this.#others(id)
        .filter(({ claims }) => claims.some((claim) => edit(claim) !== claim))
        .map((other) => [other.id, { ...other, claims: other.claims.flatMap((claim) => edit(claim) ?? []) }]),
    );
  }
}
