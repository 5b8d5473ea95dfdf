import { Injectable } from '@nestjs/common';
import { normaliseScope } from '../../engine/features/scope.js';
import type { Page, PageQuery } from '../../protocol/queries.js';
import type { Schedule, SchedulePatch, ScheduleRequest } from '../../protocol/schedules.js';
import { ChangePlanner } from '../changes/change-planner.js';
import { ControlLog, together, type ControlWrite } from '../events/control-log.js';
import { unwrap } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { paginate } from '../platform/paging.js';
import { invalidInput } from '../platform/parse-input.js';
import { Firings } from './firings.js';
import { retime } from './retime.js';
import {
  describeSchedule,
  ScheduleStore,
  type ScheduleTerms,
  type StoredSchedule,
} from './schedule-store.js';
import { readTimetable, startAfter } from './timetable.js';

const BLANK_TERMS: ScheduleTerms = {
  targets: {},
  scope: null,
  cascade: false,
  at: null,
  cron: null,
  timeZone: null,
  until: null,
  durationSeconds: null,
  preloadSeconds: null,
  reason: null,
};

/** What people ask of schedules. */
@Injectable()
export class Schedules {
  constructor(
    private readonly controlLog: ControlLog,
    private readonly planner: ChangePlanner,
    private readonly store: ScheduleStore,
    private readonly firings: Firings,
  ) {}

  get(id: string): Schedule {
    return describeSchedule(this.store.require(id));
  }

  list({ status, ...query }: PageQuery & { status?: string | undefined }): Page<Schedule> {
    const all = this.store.sorted().map(describeSchedule);
    return paginate(
      all.filter((each) => !status || each.status === status),
      ({ id }) => id,
      query,
    );
  }

  create({ id, ...request }: ScheduleRequest, write: Write): Promise<Schedule> {
    return this.#write(write, () => {
      const terms = this.#amend(BLANK_TERMS, request);
      const timetable = readTimetable(terms);
      const startMs = timetable.atMs ?? startAfter(timetable, Date.now());
      if (startMs === null) throw invalidInput('until', 'No start comes before this end.');
      const schedule: StoredSchedule = {
        id: this.store.claimId(id),
        terms,
        timetable,
        by: write.caller.name,
        startMs,
        isPreloaded: false,
        endMs: null,
        lastStartMs: null,
        outcome: 'Done',
        claims: [],
        error: null,
        endedAtMs: null,
      };
      return {
        ...together(this.store.makeRoom(), this.store.save(schedule, 'schedule.created')),
        answer: describeSchedule(schedule),
      };
    });
  }

  update(id: string, patch: SchedulePatch, write: Write): Promise<Schedule> {
    return this.#write(write, () => {
      const earlier = this.store.require(id);
      const terms = this.#amend(earlier.terms, patch);
      const retimed = retime({ ...earlier, terms, by: write.caller.name }, readTimetable(terms), Date.now());
      const isPreloadUndone = earlier.endMs === null && !retimed.isPreloaded;
      // A window that loses its end keeps its targets for good.
      const schedule = retimed.endMs === null && !retimed.isPreloaded ? { ...retimed, claims: [] } : retimed;
      const edit = together(
        isPreloadUndone ? this.firings.giveBack(earlier) : {},
        this.store.save(schedule, 'schedule.updated'),
      );
      return { ...edit, answer: describeSchedule(schedule) };
    });
  }

  delete(id: string, write: Write): Promise<void> {
    return this.#write(write, () => ({
      ...this.store.save(this.store.require(id), 'schedule.deleted'),
      answer: undefined,
    }));
  }

  async #write<Answer>({ idempotency }: Write, check: () => ControlWrite<Answer>): Promise<Answer> {
    const { answer } = await this.controlLog.write(idempotency, check);
    return answer;
  }

  /** Giving one of two alternatives clears the other. */
  #amend(earlier: ScheduleTerms, patch: SchedulePatch): ScheduleTerms {
    const terms = {
      ...earlier,
      ...(patch.at && { cron: null }),
      ...(patch.cron && { at: null }),
      ...(patch.until && { durationSeconds: null }),
      ...(patch.durationSeconds && { until: null }),
      ...patch,
    } as ScheduleTerms;
    if (!patch.targets && !patch.scope) return terms;
    const requests = unwrap(this.planner.read(terms.targets, terms.scope));
    const targets = Object.fromEntries(
      requests.map(({ feature, state }) => [feature, state]),
    ) as ScheduleTerms['targets'];
    return { ...terms, targets, scope: normaliseScope(terms.scope) };
  }
}
