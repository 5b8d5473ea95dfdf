import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { compareNames } from '../../engine/kernel/names.js';
import { ControlLog } from '../events/control-log.js';
import { Alarm } from '../platform/alarm.js';
import { Lifetime } from '../platform/lifetime.js';
import { Log } from '../platform/log.js';
import { Firings } from './firings.js';
import { ScheduleStore, type StoredSchedule } from './schedule-store.js';
import { nextMoment, type Moment } from './timetable.js';

// Of moments at the same time, a start goes first, so a feature that passes between two windows never blinks.
const RANKS = { start: 0, end: 1, preload: 2 } as const;

interface Due extends Moment {
  readonly schedule: StoredSchedule;
}

/** Fires the schedules' moments in time order. */
@Injectable()
export class Scheduler implements OnApplicationBootstrap {
  readonly #alarm: Alarm;

  constructor(
    lifetime: Lifetime,
    private readonly log: Log,
    private readonly controlLog: ControlLog,
    private readonly store: ScheduleStore,
    private readonly firings: Firings,
  ) {
    this.#alarm = new Alarm('firing schedules', () => this.#fireDue(), lifetime, log);
  }

  /** Before the machines start, so that none climbs to a target whose window closed during the downtime. */
  async onApplicationBootstrap(): Promise<void> {
    await this.#fireDue().catch((error: unknown) =>
      this.log.pino.error({ err: error }, 'firing overdue schedules failed'),
    );
  }

  poke(): void {
    this.#alarm.poke();
  }

  /** Gives the time until the next moment. */
  async #fireDue(): Promise<number> {
    for (;;) {
      const nowMs = Date.now();
      const [next] = this.#inOrder(nowMs);
      if (!next || next.atMs > nowMs) return (next?.atMs ?? Infinity) - nowMs;
      const { schedule } = next;
      await this.controlLog.writeOwn(() =>
        // Someone may have edited it while this waited for its turn.
        this.store.get(schedule.id) === schedule ? this.firings.fire(schedule, next, Date.now()) : {},
      );
    }
  }

  #inOrder(nowMs: number): Due[] {
    return this.store
      .unended()
      .flatMap((schedule) => {
        const moment = nextMoment(schedule.timetable, schedule, nowMs);
        return moment ? { ...moment, schedule } : [];
      })
      .sort(
        (a, b) =>
          a.atMs - b.atMs || RANKS[a.kind] - RANKS[b.kind] || compareNames(a.schedule.id, b.schedule.id),
      );
  }
}
