import type { StoredSchedule } from './schedule-store.js';
import { endOf, startAfter, type Timetable } from './timetable.js';

/** Where a schedule stands under new times. A start that has fired stays fired. */
export function retime(earlier: StoredSchedule, timetable: Timetable, nowMs: number): StoredSchedule {
  const startMs = nextStart(earlier, timetable, nowMs);
  const isSameStart = startMs === earlier.startMs;
  return {
    ...earlier,
    timetable,
    startMs,
    endMs: openEnd(earlier, timetable, startMs, nowMs),
    isPreloaded: isSameStart && earlier.isPreloaded,
    error: isSameStart ? earlier.error : null,
  };
}

function nextStart(
  { timetable: old, startMs, lastStartMs, outcome }: StoredSchedule,
  timetable: Timetable,
  nowMs: number,
): number | null {
  const { atMs, cron, timeZone } = timetable;
  if (atMs !== null) {
    const isStillMissed =
      startMs === null && outcome === 'Missed' && (endOf(timetable, atMs) ?? Infinity) <= nowMs;
    return atMs === lastStartMs || isStillMissed ? null : atMs;
  }
  // A start that is due, and has not had its turn yet, is not lost to an edit of something else.
  const isSamePattern = cron === old.cron && timeZone === old.timeZone && startMs !== null;
  return startAfter(timetable, isSamePattern ? startMs - 1 : Math.max(nowMs, lastStartMs ?? 0));
}

function openEnd(
  { endMs, lastStartMs }: StoredSchedule,
  timetable: Timetable,
  startMs: number | null,
  nowMs: number,
): number | null {
  if (endMs === null || lastStartMs === null) return null;
  const isMovedAhead = timetable.atMs !== null && startMs !== null && startMs > nowMs;
  return isMovedAhead ? nowMs : endOf(timetable, lastStartMs);
}
