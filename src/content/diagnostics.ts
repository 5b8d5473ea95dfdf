import { isError, type Problem } from '../engine/kernel/findings.js';
import type { Failure } from '../engine/kernel/result.js';
import type { Diagnostic } from './types.js';

/** A problem in a file whose name the reader of its text does not know. */
export interface LineProblem extends Problem {
  readonly line?: number;
}

export type Report = (diagnostic: Diagnostic) => void;

const MOST_IN_A_FAILURE = 20;
const MOST_KEPT = 1000;
const LONGEST_DESCRIPTION = 1000;

function placeOf({ file, line }: Diagnostic): string {
  return line === undefined ? file : `${file}:${line}`;
}

function describe({ path, message }: Diagnostic): string {
  const text = path === undefined ? message : `${path}: ${message}`;
  return text.length > LONGEST_DESCRIPTION ? `${text.slice(0, LONGEST_DESCRIPTION)}…` : text;
}

/** `Content/Rules.gameplay.yaml:3: error: tags[0]: …`, the form that editors turn into links. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  return `${placeOf(diagnostic)}: ${diagnostic.severity}: ${describe(diagnostic)}`;
}

/** The errors among `diagnostics`, one a line, under the code of the first. */
export function failureOf(diagnostics: readonly Diagnostic[]): Failure {
  const errors = diagnostics.filter(isError);
  const lines = errors.slice(0, MOST_IN_A_FAILURE).map((error) => `${placeOf(error)}: ${describe(error)}`);
  if (errors.length > lines.length) lines.push('There are more: "gameplane validate" lists them.');
  return { code: errors[0]?.code ?? 'invalid_content', message: lines.join('\n') };
}

/** Cuts a flood of diagnostics short, keeping errors before warnings, and says so. */
export function bounded(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  if (diagnostics.length <= MOST_KEPT) return [...diagnostics];
  const ordered = [...diagnostics.filter(isError), ...diagnostics.filter((each) => !isError(each))];
  const message = `${diagnostics.length - MOST_KEPT} more problems are not shown.`;
  return ordered
    .slice(0, MOST_KEPT + 1)
    .map((each, index) =>
      index < MOST_KEPT
        ? each
        : { severity: each.severity, code: 'too_many_problems', message, file: each.file },
    );
}
