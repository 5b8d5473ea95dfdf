import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ProjectFolder } from '../files/project-folder.js';
import { Walk } from '../files/walk.js';

export interface CodePlace {
  readonly path: string;
  readonly line?: number;
}

const PROJECT_FRAME = /(file:\/\/[^\s?]+)\?gameplane-load=[^\s:]+:(\d+)/;
const MOST_FILES_CHECKED = 20;
const CHECK_TIMEOUT_MILLISECONDS = 5000;

/** The line of project code that `thrown` came from, or else just the entry file. */
export async function locateError(
  project: ProjectFolder,
  entry: string,
  thrown: unknown,
): Promise<CodePlace> {
  if (!(thrown instanceof Error)) return { path: entry };
  const [, url, line] = PROJECT_FRAME.exec(String(thrown.stack)) ?? [];
  if (url !== undefined) return { path: fileURLToPath(url), line: Number(line) };
  return (
    (thrown instanceof SyntaxError && (await findSyntaxError(project, entry, thrown))) || { path: entry }
  );
}

/** Node tells where a module's syntax is wrong only by printing it, so another Node is asked to. */
async function findSyntaxError(
  project: ProjectFolder,
  entry: string,
  error: Error,
): Promise<CodePlace | undefined> {
  const source = { name: '', path: dirname(entry), isFolder: true, isLink: false };
  const neighbours = new Walk(project, () => undefined).files([source], /\.m?js$/i).map(({ path }) => path);
  for (const path of [...new Set([entry, ...neighbours])].slice(0, MOST_FILES_CHECKED)) {
    const text = project.readText(path);
    const printed = text.ok ? await checkSyntax(text.value) : '';
    const line = /^\[stdin\]:(\d+)/m.exec(printed)?.[1];
    if (line !== undefined && printed.includes(error.message)) return { path, line: Number(line) };
  }
  return undefined;
}

function checkSyntax(source: string): Promise<string> {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      ['--input-type=module', '--check'],
      { timeout: CHECK_TIMEOUT_MILLISECONDS, env: { ...process.env, NODE_OPTIONS: '' } },
      (_error, _stdout, stderr) => resolve(stderr),
    );
    child.stdin?.on('error', () => resolve('')).end(source);
  });
}
