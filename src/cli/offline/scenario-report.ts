import type { ActorFigures, ScenarioReport, Spread } from '../../engine/scenarios/simulate.js';
import type { Miss, Verdict } from '../../engine/scenarios/verdicts.js';
import { count, formatTable } from '../text.js';

const MOST_MISSES_SHOWN = 5;

interface LocatedReport extends Omit<ScenarioReport, 'verdicts'> {
  readonly file: string;
  readonly verdicts: readonly (Omit<Verdict, 'path'> & { readonly line: number })[];
}

export function formatScenarioReport({ file, runs, figures, verdicts }: LocatedReport): string {
  const table = formatTable([
    ['LEVEL', 'ACTOR', 'DPS', 'DEALT', 'TAKEN', 'TIME TO KILL'],
    ...figures.map(toRow),
  ]);
  const lines = verdicts.flatMap(({ ok, claim, line, misses }) =>
    ok ? [`ok      ${claim}`] : [`FAILED  ${claim}`, `        ${file}:${line}`, ...formatMisses(misses)],
  );
  const failed = verdicts.filter(({ ok }) => !ok).length;
  const summary = `${count(runs, 'run')}, ${count(verdicts.length, 'expectation')}, ${failed} failed`;
  return [table, lines.join('\n'), summary].filter((block) => block !== '').join('\n\n');
}

function toRow({ level, actor, runs, dps, dealt, taken, killed, timeToKill }: ActorFigures): string[] {
  const share = killed < runs ? `, in ${killed} of ${runs} runs` : '';
  const death = timeToKill ? formatSpread(timeToKill, ' s') + share : '-';
  return [String(level), actor, formatSpread(dps), formatSpread(dealt), formatSpread(taken), death];
}

function formatSpread({ mean, min, max }: Spread, unit = ''): string {
  const range = round(min) === round(max) ? '' : ` (${round(min)} to ${round(max)})`;
  return `${round(mean)}${unit}${range}`;
}

function formatMisses(misses: readonly Miss[]): string[] {
  const lines = misses.slice(0, MOST_MISSES_SHOWN).map(({ level, seed, actual }) => {
    const found = typeof actual === 'number' ? round(actual, 4) : String(actual);
    return `level ${level}, ${seed === null ? 'on average' : `seed ${seed}`}: ${found}`;
  });
  if (misses.length > lines.length) lines.push(`and ${misses.length - lines.length} more`);
  return lines.map((line) => `        ${line}`);
}

function round(value: number, digits = 2): number {
  return Number(value.toFixed(digits));
}
