import { Cron } from 'croner';
import { describeThrown } from '../../engine/kernel/result.js';
import type { Schedule } from '../../protocol/schedules.js';
import { readInstant, readTimeZone } from '../platform/instants.js';
import { invalidInput } from '../platform/parse-input.js';

export type Timing = Pick<
  Schedule,
  'at' | 'cron' | 'timeZone' | 'until' | 'durationSeconds' | 'preloadSeconds'
>;

/** A schedule's times, read once. Moments are in epoch milliseconds. */
export interface Timetable {
  readonly atMs: number | null;
  readonly cron: string | null;
  readonly timeZone: string;
  readonly untilMs: number | null;
  readonly durationMs: number | null;
  readonly preloadMs: number;
}

/** How far a schedule has got. */
export interface Position {
  /** The next start to fire. */
  readonly startMs: number | null;
  readonly isPreloaded: boolean;
  /** Of the window that is open. */
  readonly endMs: number | null;
}

export interface Moment {
  readonly kind: 'preload' | 'start' | 'end';
  readonly atMs: number;
}

export function readTimetable({
  at,
  cron,
  timeZone,
  until,
  durationSeconds,
  preloadSeconds,
}: Timing): Timetable {
  if ((at === null) === (cron === null)) throw invalidInput('at', 'Give either at or cron.');
  if (until !== null && durationSeconds !== null)
    throw invalidInput('until', 'Give either until or durationSeconds.');
  const timetable = {
    atMs: at === null ? null : readInstant('at', at, timeZone),
    cron,
    timeZone: readTimeZone(timeZone ?? 'UTC'),
    untilMs: until === null ? null : readInstant('until', until, timeZone),
    durationMs: durationSeconds === null ? null : Math.ceil(durationSeconds * 1000),
    preloadMs: Math.round((preloadSeconds ?? 0) * 1000),
  };
  if (timetable.atMs !== null && timetable.atMs >= (timetable.untilMs ?? Infinity))
    throw invalidInput('until', 'The end must come after the start.');
  if (cron !== null) checkCron(cron, timetable.timeZone);
  return timetable;
}

/** Of a repeating schedule. A one-off has no further start. */
export function startAfter({ cron, timeZone, untilMs }: Timetable, afterMs: number): number | null {
  const startMs = cron === null ? undefined : patternOf(cron, timeZone).nextRun(new Date(afterMs))?.getTime();
  return startMs !== undefined && startMs < (untilMs ?? Infinity) ? startMs : null;
}

export function endOf({ untilMs, durationMs }: Timetable, startMs: number): number | null {
  return durationMs === null ? untilMs : startMs + durationMs;
}

/** The next thing to fire, which may be overdue. */
export function nextMoment(
  timetable: Timetable,
  { startMs, isPreloaded, endMs }: Position,
  nowMs: number,
): Moment | undefined {
  const dueStartMs = startMs === null ? Infinity : latestStart(timetable, startMs, nowMs);
  // A start inside the open window, or at its very end, lengthens it.
  if (endMs !== null && endMs < dueStartMs) return { kind: 'end', atMs: endMs };
  if (startMs === null) return undefined;
  const preloads = timetable.preloadMs > 0 && !isPreloaded && endMs === null && nowMs < startMs;
  return preloads
    ? { kind: 'preload', atMs: startMs - timetable.preloadMs }
    : { kind: 'start', atMs: dueStartMs };
}

/** Of the starts that downtime has left due, only the last can matter. */
function latestStart({ cron, timeZone, untilMs }: Timetable, startMs: number, nowMs: number): number {
  if (cron === null || startMs >= nowMs) return startMs;
  const [latest] = patternOf(cron, timeZone).previousRuns(
    1,
    new Date(Math.min(nowMs + 1, untilMs ?? Infinity)),
  );
  return Math.max(startMs, latest?.getTime() ?? startMs);
}

function patternOf(cron: string, timezone: string): Cron {
  return new Cron(cron, { timezone, mode: '5-part' });
}

function checkCron(cron: string, timeZone: string): void {
  const shape = 'Expected five fields: minute, hour, day of the month, month and day of the week.';
  // The library would take anything with a colon for a date.
  if (cron.trim().split(/\s+/).length !== 5 || cron.includes(':')) throw invalidInput('cron', shape);
  let next: Date | null;
  try {
    next = patternOf(cron, timeZone).nextRun();
  } catch (error) {
    throw invalidInput('cron', `${describeThrown(error).replace(/^\w+: /, '')}. ${shape}`);
  }
  if (!next) throw invalidInput('cron', `"${cron}" names a day that never comes.`);
}
