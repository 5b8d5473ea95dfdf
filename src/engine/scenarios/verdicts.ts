import type { ValuePath } from '../kernel/schemas.js';
import type { Reading, Run } from './run.js';
import type { Action, Expectation, Scenario } from './scenario.js';

/** `is: 33.33` should hold for a third of 100, which is what the table shows. */
const DEFAULT_TOLERANCE = 0.005;
const ROUNDING = 1e-9;

export interface Miss {
  readonly level: number;
  /** Null for an average over the seeds. */
  readonly seed: number | null;
  readonly actual: Reading;
}

export interface Verdict {
  readonly path: ValuePath;
  readonly claim: string;
  readonly ok: boolean;
  readonly misses: readonly Miss[];
}

/** One for each expectation, and for each action that expects a refusal or met one unexpectedly. */
export function judge({ timeline, expect, levels }: Scenario, runs: readonly Run[]): Verdict[] {
  const verdict = (path: ValuePath, claim: string, misses: Miss[]): Verdict => ({
    path,
    claim,
    ok: misses.length === 0,
    misses,
  });
  const ofActions = timeline.flatMap((action, index) => {
    const misses = runs.flatMap(({ level, seed, mishaps }) => {
      const actual = mishaps.get(action);
      return actual === undefined ? [] : [{ level, seed, actual }];
    });
    return misses.length > 0 || action.refused !== undefined
      ? [verdict(['timeline', index], describeAction(action), misses)]
      : [];
  });
  const ofExpectations = expect.map((expectation, index) => {
    const misses = (expectation.levels ?? levels)
      .flatMap((level) => readingsAt(level, expectation, runs))
      .filter(({ actual }) => !holds(expectation, actual));
    return verdict(['expect', index], describeExpectation(expectation), misses);
  });
  return [...ofActions, ...ofExpectations];
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** A run with no number, such as one with no kill, leaves no average to take. */
function readingsAt(level: number, expectation: Expectation, runs: readonly Run[]): Miss[] {
  const all = runs
    .filter((run) => run.level === level)
    .map(({ seed, readings }) => ({ level, seed, actual: readings.get(expectation) ?? 'nothing' }));
  if (!expectation.average) return all;
  const blanks = all.filter(({ actual }) => typeof actual !== 'number');
  return blanks.length > 0
    ? blanks
    : [{ level, seed: null, actual: mean(all.map(({ actual }) => Number(actual))) }];
}

function holds(expectation: Expectation, actual: Reading): boolean {
  if (typeof actual !== 'number') return actual === true;
  const { is = actual, within = DEFAULT_TOLERANCE, atLeast = -Infinity, atMost = Infinity } = expectation;
  return (
    Math.abs(actual - is) <= within + ROUNDING && actual >= atLeast - ROUNDING && actual <= atMost + ROUNDING
  );
}

function describeAction({ actor, cast, apply, command, refused }: Action): string {
  const subject = cast ?? apply ?? command?.type ?? 'move';
  const outcome = refused === undefined ? 'is accepted' : `is refused for ${refused}`;
  return `${subject}${actor === undefined ? '' : ` by ${actor}`} ${outcome}`;
}

function describeExpectation(expectation: Expectation): string {
  const { is, within, atLeast, atMost, at, average, levels } = expectation;
  const bounds = [
    is !== undefined && `${is}${within === undefined ? '' : ` ± ${within}`}`,
    atLeast !== undefined && `at least ${atLeast}`,
    atMost !== undefined && `at most ${atMost}`,
  ].filter(Boolean);
  return [
    subjectOf(expectation),
    bounds.length > 0 && `is ${bounds.join(' and ')}`,
    average && 'on average',
    at !== undefined && `at ${at} s`,
    levels && `(level ${levels.join(', ')})`,
  ]
    .filter(Boolean)
    .join(' ');
}

function subjectOf({ dps, damage, timeToKill, survives, attribute, has, lacks, of }: Expectation): string {
  if (dps !== undefined) return `damage per second of ${dps}`;
  if (damage !== undefined) return `damage dealt by ${damage}`;
  if (timeToKill !== undefined) return `time to kill ${timeToKill}`;
  if (survives !== undefined) return `${survives} survives`;
  if (attribute !== undefined) return `${attribute} of ${of}`;
  return has === undefined ? `${of} lacks ${lacks}` : `${of} has ${has}`;
}
