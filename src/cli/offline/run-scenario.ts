import { dirname, isAbsolute, join } from 'node:path';
import { parseYaml } from '../../content/formats/yaml.js';
import { DEFAULT_CONTENT_LIMITS } from '../../content/limits.js';
import type { ContentLimits, Diagnostic } from '../../content/types.js';
import { errorOf } from '../../engine/kernel/findings.js';
import { parseValue, type Issue } from '../../engine/kernel/issues.js';
import { formatPath } from '../../engine/kernel/schemas.js';
import { scenarioSchema } from '../../engine/scenarios/scenario.js';
import { simulate } from '../../engine/scenarios/simulate.js';
import { contentOf } from '../../engine/world/loaded-project.js';
import { wrongInput, type Conclusion } from './conclude.js';
import { openProject, readInput } from './inputs.js';
import { formatScenarioReport } from './scenario-report.js';

export interface SimulateOptions extends Partial<ContentLimits> {
  readonly project?: string;
  readonly json?: boolean;
}

export async function runScenario(file: string, options: SimulateOptions): Promise<Conclusion> {
  const limits = { ...DEFAULT_CONTENT_LIMITS, ...options };
  const text = readInput(file, limits.maxFileBytes);
  if (!text.ok) return wrongInput([text.error]);
  const parsed = parseYaml(text.value, limits);
  if (!parsed.ok) return wrongInput(parsed.error.map((problem) => ({ ...problem, file })));
  const document = parsed.value;
  const locate = ({ path, message }: Issue): Diagnostic => ({
    ...errorOf('invalid_value', message),
    file,
    line: document.lineOf(path),
    path: formatPath(path) || undefined,
  });
  const scenario = parseValue(scenarioSchema, document.value ?? {});
  if (!scenario.ok) return wrongInput(scenario.error.map(locate));

  const named = scenario.value.project.replaceAll('\\', '/');
  const folder = options.project ?? (isAbsolute(named) ? named : join(dirname(file), named));
  const project = await openProject(folder, limits);
  if (!project.ok) return wrongInput(project.error);
  // Figures from half a game would mislead.
  if (project.value.errors.length > 0) return wrongInput(project.value.errors);
  if (
    project.value.owners.every(({ definitions }) => [...definitions.sections.values()].flat().length === 0)
  ) {
    const message = `The folder "${folder}" defines nothing. Give the way from this file to the project, such as "project: ..".`;
    return wrongInput([locate({ path: ['project'], message })]);
  }

  const outcome = simulate(scenario.value, { ...project.value, content: contentOf(project.value) });
  if (!outcome.ok) return wrongInput(outcome.error.map(locate));
  const verdicts = outcome.value.verdicts.map(({ path, ...rest }) => ({
    line: document.lineOf(path),
    ...rest,
  }));
  const report = { file, ...outcome.value, verdicts };
  return {
    exitCode: report.ok ? 0 : 1,
    report: options.json ? JSON.stringify(report, null, 2) : formatScenarioReport(report),
  };
}
