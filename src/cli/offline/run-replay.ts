import { formatDiagnostic } from '../../content/diagnostics.js';
import { parseJson } from '../../content/formats/json.js';
import { DEFAULT_CONTENT_LIMITS } from '../../content/limits.js';
import type { ContentLimits, Diagnostic } from '../../content/types.js';
import { errorOf } from '../../engine/kernel/findings.js';
import { parseValue } from '../../engine/kernel/issues.js';
import { isPlainObject } from '../../engine/kernel/plain-data.js';
import { describeThrown, succeed, type Result } from '../../engine/kernel/result.js';
import { formatPath } from '../../engine/kernel/schemas.js';
import { RECORDING_FORMAT, recordingSchema, type Recording } from '../../engine/recording/recording.js';
import { replay, type Divergence, type ReplayReport } from '../../engine/recording/replay.js';
import { SAMPLE_PROJECT } from '../../server/platform/installation.js';
import { wrongInput, type Conclusion } from './conclude.js';
import { openProject, readInput } from './inputs.js';
import { count } from '../text.js';

/** Just under the longest text that Node can hold. */
const MOST_FILE_BYTES = 500 * 1024 * 1024;
const LONGEST_VALUE_SHOWN = 1000;
const CURE = 'Save what GET /v1/worlds/{world}/recording answers.';

export interface ReplayOptions extends Partial<ContentLimits> {
  readonly project?: string;
  readonly json?: boolean;
}

export async function runReplay(file: string, options: ReplayOptions): Promise<Conclusion> {
  const recording = readRecording(file);
  if (!recording.ok) return wrongInput(recording.error);
  const project = await openProject(options.project ?? SAMPLE_PROJECT, {
    ...DEFAULT_CONTENT_LIMITS,
    ...options,
  });
  if (!project.ok) return wrongInput(project.error);

  const report = replay(recording.value, project.value);
  // A feature that is broken now may have been broken, or unused, when the world was recorded.
  const problems = report.contentDifferences.length > 0 ? project.value.errors.map(formatDiagnostic) : [];
  if (report.contentDifferences.length > 0 && options.project === undefined)
    problems.push('This ran on the sample game. Name your own with --project.');
  return {
    exitCode: report.ok ? 0 : 1,
    report: options.json ? JSON.stringify(report, null, 2) : formatReport(report),
    problems,
  };
}

function readRecording(file: string): Result<Recording, Diagnostic[]> {
  const problem = (message: string, path?: string): Diagnostic => ({
    ...errorOf('invalid_value', message),
    file,
    path,
  });
  const text = readInput(file, MOST_FILE_BYTES);
  if (!text.ok && text.error.code === 'file_too_large')
    return { ok: false, error: [problem(`A recording of over ${MOST_FILE_BYTES} bytes cannot be read.`)] };
  if (!text.ok) return { ok: false, error: [text.error] };
  const json = readJson(text.value);
  if (!json.ok) return { ok: false, error: [problem(`This is not whole JSON (${json.error}). ${CURE}`)] };
  const { value } = json;
  if (!isPlainObject(value) || value.format !== RECORDING_FORMAT) {
    // `curl` saves a refusal as readily as a recording.
    const refusal = isPlainObject(value) && typeof value.detail === 'string' ? value.detail : undefined;
    return {
      ok: false,
      error: [problem(refusal ? `This is a refusal: ${refusal}` : `This is no recording. ${CURE}`)],
    };
  }
  const parsed = parseValue(recordingSchema, value);
  if (!parsed.ok)
    return { ok: false, error: parsed.error.map(({ path, message }) => problem(message, formatPath(path))) };
  return parsed;
}

/** The reader that forgives comments and trailing commas is too slow and hungry to be given a large file. */
function readJson(text: string): Result<unknown, string> {
  try {
    return succeed(JSON.parse(text));
  } catch (thrown) {
    const limits = DEFAULT_CONTENT_LIMITS;
    const edited = text.length <= limits.maxFileBytes ? parseJson(text, limits) : undefined;
    if (edited?.ok && edited.value.value !== null) return succeed(edited.value.value);
    return { ok: false, error: describeThrown(thrown) };
  }
}

function formatReport(report: ReplayReport): string {
  const { world, commands, events, time, truncated, thrown, contentDifferences, divergence } = report;
  const extent = `${count(commands, 'command')} and ${count(events, 'event')} in ${time} s`;
  return [
    ...(contentDifferences.length > 0 ? ['The content differs from what was recorded:'] : []),
    ...contentDifferences.map((difference) => `  ${difference}`),
    ...(divergence ? formatDivergence(world, divergence) : [`${world} replays as recorded: ${extent}.`]),
    ...thrown.map((message) => `The world stopped, as it did then: ${message}`),
    ...(truncated && !divergence
      ? ['The recording reached its bound there, and lacks what came later.']
      : []),
  ].join('\n');
}

function formatDivergence(
  world: string,
  { step, kind, command, time, path, expected, actual }: Divergence,
): string[] {
  return [
    `${world} diverges at step ${step} (${kind}), at ${time} s, in ${path}:`,
    ...(command === null ? [] : [`  command   ${show(command)}`]),
    `  expected  ${show(expected)}`,
    `  actual    ${show(actual)}`,
  ];
}

function show(value: unknown): string {
  const text = value === null ? 'nothing' : JSON.stringify(value);
  return text.length > LONGEST_VALUE_SHOWN
    ? `${text.slice(0, LONGEST_VALUE_SHOWN)}… (--json has it all)`
    : text;
}
