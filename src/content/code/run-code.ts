import { sep } from 'node:path';
import { errorOf } from '../../engine/kernel/findings.js';
import type { Owner } from '../../engine/kernel/owner.js';
import { describeThrown, succeed, type Result } from '../../engine/kernel/result.js';
import {
  collectAdditions,
  type CodeAdditions,
  type ProjectRegistry,
} from '../../engine/world/project-registry.js';
import type { Report } from '../diagnostics.js';
import { filesMatching, type ProjectFolder } from '../files/project-folder.js';
import type { Diagnostic } from '../types.js';
import type { Importer } from './importer.js';
import { locateError } from './locate-error.js';
import { LoopBreaker, LoopError } from './loop-breaker.js';

const LONGEST_TIMER_MILLISECONDS = 2 ** 31 - 1;

/** `Source/gameplay.js` in the folder of the project or of a plugin. */
export function findCode(project: ProjectFolder, folder: string, report: Report): string | undefined {
  const source = project.listInside(project.list(folder, report), 'Source', report);
  return filesMatching(source, /^gameplay\.js$/i)[0]?.path;
}

/** Imports the code and runs its default export, within the time limit. Nothing is added anywhere yet. */
export async function runCode(
  project: ProjectFolder,
  importer: Importer,
  path: string,
  owner: Owner,
): Promise<Result<CodeAdditions, Diagnostic>> {
  const seconds = project.limits.hookTimeoutSeconds;
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.min(seconds * 1000, LONGEST_TIMER_MILLISECONDS));
  });
  const problem = errorOf(
    'code_timeout',
    `The code has not finished within the limit of ${seconds} s (--hook-timeout-seconds).`,
  );
  const tooSlow = { ok: false, error: { ...problem, file: project.nameOf(path) } } as const;
  try {
    const additions = await Promise.race([importAndRun(importer, path, owner, seconds), timeout]);
    return additions === undefined ? tooSlow : succeed(additions);
  } catch (thrown) {
    if (thrown instanceof LoopError) return tooSlow;
    const place = await locateError(project, path, thrown);
    const message = describeThrown(thrown).replaceAll(project.root + sep, '');
    return {
      ok: false,
      error: { ...errorOf('code_failed', message), file: project.nameOf(place.path), line: place.line },
    };
  } finally {
    clearTimeout(timer);
  }
}

async function importAndRun(
  importer: Importer,
  path: string,
  owner: Owner,
  seconds: number,
): Promise<CodeAdditions> {
  const { default: setUp } = await importer(path);
  if (typeof setUp !== 'function') {
    throw new TypeError('Its default export must be a function: export default (registry) => { … }');
  }
  return collectAdditions(owner, (registry) =>
    new LoopBreaker(seconds).run(() => (setUp as (registry: ProjectRegistry) => unknown)(registry)),
  );
}
