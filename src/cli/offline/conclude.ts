import { formatDiagnostic } from '../../content/diagnostics.js';
import type { Diagnostic } from '../../content/types.js';
import { describeThrown } from '../../engine/kernel/result.js';

const MOST_PROBLEMS_SHOWN = 20;

/** How a command that needs no server ends. */
export interface Conclusion {
  readonly exitCode: 0 | 1 | 2;
  readonly report?: string;
  /** For standard error. */
  readonly problems?: readonly string[];
}

export function wrongInput(diagnostics: readonly Diagnostic[]): Conclusion {
  const problems = diagnostics.slice(0, MOST_PROBLEMS_SHOWN).map(formatDiagnostic);
  if (diagnostics.length > problems.length)
    problems.push(`And ${diagnostics.length - problems.length} more.`);
  return { exitCode: 2, problems };
}

/** Runs work that calls a project's code, prints its conclusion, and ends the process. */
export async function conclude(work: () => Promise<Conclusion>): Promise<void> {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  // Whatever a project's code prints must not end up inside the report.
  stdout.write = stderr.write.bind(stderr);
  const {
    exitCode,
    report,
    problems = [],
  } = await work().catch((thrown: unknown): Conclusion => ({
    exitCode: 1,
    problems: [`The world stopped: ${describeThrown(thrown)}`],
  }));
  await new Promise((resolve) => stderr.write(problems.map((line) => `${line}\n`).join(''), resolve));
  await new Promise((resolve) => write(report === undefined ? '' : `${report}\n`, resolve));
  // A project's code may have left timers running.
  process.exit(exitCode);
}
