import type { ValuePath } from './schemas.js';

export interface Problem {
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
}

/** A problem at a place in a file's data. */
export interface Finding extends Problem {
  readonly path: ValuePath;
  /** Set when the problem lies in another file, which the value at `path` names. */
  readonly at?: { readonly file: string; readonly line?: number };
}

export interface FileFinding extends Finding {
  readonly file: string;
}

const LONGEST_QUOTE = 120;

export function errorOf(code: string, message: string): Problem {
  return { severity: 'error', code, message };
}

export function warningOf(code: string, message: string): Problem {
  return { severity: 'warning', code, message };
}

export function isError(problem: Pick<Problem, 'severity'>): boolean {
  return problem.severity === 'error';
}

/** A user's text as a message shows it: on one line, and short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}
