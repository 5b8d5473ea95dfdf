/**
 * Node's module hooks for project code, which run on a thread of their own. A marked URL is read as an
 * ES module whatever `package.json` lies above it, and hands its mark on to its relative imports, so that
 * a new mark imports the whole tree afresh.
 */
import { readFile, stat } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { decodeText } from '../files/decode-text.js';

const LOAD_PARAMETER = 'gameplane-load';
const SIZE_PARAMETER = 'max-bytes';
const RELATIVE = /^(?:\.{0,2}\/|file:)/;

export function markUrl(url: URL, load: string, maxFileBytes: number): string {
  return new URL(`?${LOAD_PARAMETER}=${load}&${SIZE_PARAMETER}=${maxFileBytes}`, url).href;
}

function isMarked(url: string | undefined): url is string {
  return url !== undefined && url.startsWith('file:') && url.includes(`?${LOAD_PARAMETER}=`);
}

export const resolve: ResolveHook = (specifier, context, nextResolve) => {
  if (isMarked(specifier)) return { url: specifier, shortCircuit: true };
  const { parentURL } = context;
  if (!isMarked(parentURL) || !RELATIVE.test(specifier)) return nextResolve(specifier, context);
  const url = new URL(specifier, parentURL);
  url.search = new URL(parentURL).search;
  return { url: url.href, shortCircuit: true };
};

export const load: LoadHook = async (url, context, nextLoad) => {
  if (!isMarked(url)) return nextLoad(url, context);
  const path = fileURLToPath(url);
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new Error(`There is no file ${path} to import.`);
  const maxBytes = Number(new URL(url).searchParams.get(SIZE_PARAMETER));
  if (stats.size > maxBytes)
    throw new Error(`${path} is over the limit of ${maxBytes} bytes for a project file (--max-file-bytes).`);
  if (!/\.(?:m?js|json)$/i.test(path)) return nextLoad(url, context);
  const format = /\.json$/i.test(path) ? 'json' : 'module';
  return { format, source: decodeText(await readFile(path)), shortCircuit: true };
};
