import { randomUUID } from 'node:crypto';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { markUrl } from './import-hooks.js';

/** Gives the exports of the module at an absolute path. */
export type Importer = (path: string) => Promise<{ readonly default?: unknown }>;

/**
 * An importer that reads a module and its relative imports afresh each time. Node never frees a module,
 * so each import costs its size for as long as the thread lives. Make one for each thread.
 */
export function createImporter(maxFileBytes: number): Importer {
  let hasHooks = false;
  return async (path) => {
    // Hooks start a thread and slow every later import, so a project with no code goes without.
    if (!hasHooks) register('./import-hooks.js', import.meta.url);
    hasHooks = true;
    return (await import(markUrl(pathToFileURL(path), randomUUID(), maxFileBytes))) as { default?: unknown };
  };
}
