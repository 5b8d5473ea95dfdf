import { checkProject, type FeatureReport, type ProjectReport } from '../content/check-project.js';
import { formatDiagnostic } from '../content/diagnostics.js';
import type { ContentLimits } from '../content/types.js';
import { isError } from '../engine/kernel/findings.js';
import { count, formatTable } from './text.js';

/** Checks a project with no server, prints the report, and returns the exit code. */
export async function runValidate(
  directory: string,
  options: { json: boolean; limits: ContentLimits },
): Promise<number> {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  // Whatever a project's code prints must not end up inside the report.
  stdout.write = stderr.write.bind(stderr);
  try {
    const report = await checkProject(directory, options.limits);
    const text = options.json ? JSON.stringify(report, null, 2) : formatReport(report);
    await new Promise((resolve) => write(`${text}\n`, resolve));
    return report.ok ? 0 : 1;
  } finally {
    stdout.write = write;
  }
}

function formatReport({ features, tags, diagnostics }: ProjectReport): string {
  const errors = diagnostics.filter(isError).length;
  const summary = [
    count(features.length, 'feature'),
    count(tags.length, 'tag'),
    count(errors, 'error'),
    count(diagnostics.length - errors, 'warning'),
  ];
  return [formatFeatures(features), diagnostics.map(formatDiagnostic).join('\n'), summary.join(', ')]
    .filter((block) => block !== '')
    .join('\n\n');
}

function formatFeatures(features: readonly FeatureReport[]): string {
  if (features.length === 0) return '';
  const rows = [
    ['FEATURE', 'CHECK', 'INITIAL STATE', 'DEPENDENCIES'],
    ...features.map(({ name, ok, initialState, enabled, dependencies }) => [
      name,
      ok ? 'ok' : 'failed',
      enabled ? initialState : `${initialState} (not enabled)`,
      dependencies
        .map(
          (each) => `${each.name}${each.activate ? ' (activate)' : ''}${each.optional ? ' (optional)' : ''}`,
        )
        .join(', ') || '-',
    ]),
  ];
  return formatTable(rows);
}
