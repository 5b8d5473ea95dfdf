import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Claim } from '../../engine/features/claims.js';
import type { Schedule, SCHEDULE_EVENTS } from '../../protocol/schedules.js';
import { together, type ControlEdit } from '../events/control-log.js';
import { Config } from '../platform/config.js';
import { BoundedDocuments } from '../platform/database/bounded-documents.js';
import { Database } from '../platform/database/database.js';
import { documentEntity } from '../platform/database/document-table.js';
import { formatInstant } from '../platform/instants.js';
import type { Position, Timetable } from './timetable.js';

export const scheduleEntity = documentEntity('schedules');

/** What its author wrote. */
export type ScheduleTerms = Omit<Schedule, 'id' | 'status' | 'nextAt' | 'by' | 'error'>;

export interface StoredSchedule extends Position, Readonly<Pick<Schedule, 'id' | 'by' | 'error'>> {
  readonly terms: ScheduleTerms;
  readonly timetable: Timetable;
  /** The latest start that has fired or been refused. No edit brings it back. */
  readonly lastStartMs: number | null;
  /** Its status once nothing is left to fire. */
  readonly outcome: 'Done' | 'Missed' | 'Failed';
  readonly claims: readonly Claim[];
  readonly endedAtMs: number | null;
}

export function describeSchedule({
  id,
  terms,
  by,
  error,
  startMs,
  endMs,
  outcome,
}: StoredSchedule): Schedule {
  const nextMs = Math.min(startMs ?? Infinity, endMs ?? Infinity);
  if (nextMs === Infinity) return { id, status: outcome, nextAt: null, ...terms, by, error };
  return {
    id,
    status: endMs === null ? 'Pending' : 'Running',
    nextAt: formatInstant(nextMs),
    ...terms,
    by,
    error,
  };
}

@Injectable()
export class ScheduleStore extends BoundedDocuments<StoredSchedule> implements OnModuleInit {
  constructor(
    config: Config,
    private readonly database: Database,
  ) {
    super(scheduleEntity, 'schedule', 'maxSchedules', config.limits);
  }

  onModuleInit(): Promise<void> {
    return this.load(this.database);
  }

  save(schedule: StoredSchedule, type: keyof typeof SCHEDULE_EVENTS): ControlEdit {
    const { id, status, nextAt, error } = describeSchedule(schedule);
    const endedAtMs = nextAt === null ? (schedule.endedAtMs ?? Date.now()) : null;
    return together(this.edit([[id, type === 'schedule.deleted' ? undefined : { ...schedule, endedAtMs }]]), {
      events: [{ type, data: { id, status, nextAt, error } }],
    });
  }
}
