import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { anyOf } from '../../engine/kernel/emitter.js';
import { compareNames } from '../../engine/kernel/names.js';
import { ControlLog } from '../events/control-log.js';
import { Alarm } from '../platform/alarm.js';
import { Leadership } from '../platform/leadership.js';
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
    private readonly leadership: Leadership,
    private readonly controlLog: ControlLog,
    private readonly store: ScheduleStore,
    private readonly firings: Firings,
  ) {
    this.#alarm = new Alarm('firing schedules', () => this.#fireDue(), lifetime, log);
    anyOf(store.changed, leadership.gained).listen(() => this.#alarm.poke());
    leadership.prepareWith(() => this.#fireOverdue());
  }

  onApplicationBootstrap(): Promise<void> {
    return this.#fireOverdue();
  }

  /** Before the machines start, so that none climbs to a target whose window closed during the downtime. */
  async #fireOverdue(): Promise<void> {
    await this.#fireDue().catch((error: unknown) =>
      this.log.pino.error({ err: error }, 'firing overdue schedules failed'),
    );
  }

  /** Gives the time until the next moment. */
  async #fireDue(): Promise<number> {
    while (this.leadership.holdsTerm) {
      const nowMs = Date.now();
      const [next] = this.#inOrder(nowMs);
      if (!next || next.atMs > nowMs) return (next?.atMs ?? Infinity) - nowMs;
      const { schedule } = next;
      await this.controlLog.writeAsLeader(() =>
        // Someone may have edited it while this waited for its turn.
        this.store.get(schedule.id) === schedule ? this.firings.fire(schedule, next, Date.now()) : {},
      );
    }
    return Infinity;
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
