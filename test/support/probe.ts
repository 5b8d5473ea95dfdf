import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { featureFiles, type Files } from '../fixtures/temp-project.js';
import type { TestServer } from './server.js';

/**
 * A project's code that a test steers through files beside the project. It adds the action `Probe { id }`
 * and an observer. Each call is a step, such as `Door.1 onLoading` or `Door observer.loading`.
 */
export function probeCode(more = ''): Files {
  const code = `
    import { appendFileSync, existsSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';

    const beside = (name) => new URL('../../' + name, import.meta.url);
    const HOOKS = ['Registering', 'Loading', 'Activating', 'Activated', 'Deactivating', 'Unloading', 'Unregistering'];

    async function step(name, { signal }) {
      appendFileSync(beside('journal'), name + '\\n');
      while (existsSync(beside('block ' + name)) && !signal.aborted) await sleep(5);
      if (signal.aborted) appendFileSync(beside('journal'), name + ' aborted\\n');
      if (existsSync(beside('fail ' + name))) throw new Error('told to fail');
    }

    export default (registry) => {
      const hookOf = (name) => ['on' + name, ({ id }, context) => step(id + ' on' + name, context)];
      const schema = registry.z.strictObject({ id: registry.z.string() });
      registry.addAction({ name: 'Probe', schema, ...Object.fromEntries(HOOKS.map(hookOf)) });
      registry.addObserver((event, context) => step(context.feature + ' observer.' + event, context));
      ${more}
    };`;
  return { 'Source/gameplay.js': code };
}

interface PluginOptions {
  /** Installed by default. */
  readonly at?: string;
  readonly needs?: readonly string[];
  readonly activates?: readonly string[];
  readonly mayUse?: readonly string[];
  /** How many `Probe` actions it has. Their ids are its name with `.1`, `.2` and so on. */
  readonly probes?: number;
  readonly data?: string;
  readonly code?: string;
  readonly descriptor?: object;
}

export function plugin(name: string, options: PluginOptions = {}): Files {
  const { at = 'Installed', needs = [], activates = [], mayUse = [], probes = 0, code } = options;
  const Plugins = [
    ...needs.map((Name) => ({ Name, Enabled: true })),
    ...activates.map((Name) => ({ Name, Enabled: true, Activate: true })),
    ...mayUse.map((Name) => ({ Name, Enabled: true, Optional: true })),
  ];
  const actions = Array.from({ length: probes }, (_, index) => ({
    type: 'Probe',
    id: `${name}.${index + 1}`,
  }));
  const data = options.data ?? (probes > 0 ? JSON.stringify({ actions }) : undefined);
  const descriptor = { BuiltInInitialFeatureState: at, Plugins, ...options.descriptor };
  return featureFiles(name, { descriptor, data, code });
}

export function plugins(all: Readonly<Record<string, PluginOptions>>): Files {
  return Object.assign({}, ...Object.entries(all).map(([name, options]) => plugin(name, options)));
}

/** The test's end of `probeCode`. What it blocks or fails is let go when the test ends, at the latest. */
export class Probe {
  constructor(private readonly server: TestServer) {}

  /** The steps of one feature's actions and observer so far. */
  steps(feature: string): string[] {
    const lines = readFileSync(join(this.server.folder, 'journal'), 'utf8').split('\n');
    return lines.filter((line) => line.split(/[. ]/)[0] === feature);
  }

  /** The same, of its actions alone. */
  hooks(feature: string): string[] {
    return this.steps(feature).filter((step) => !step.includes('observer.'));
  }

  /** Keeps a step from finishing until the returned function is called. */
  block(step: string): () => void {
    return this.#mark(`block ${step}`);
  }

  /** Makes a step throw until the returned function is called. */
  fail(step: string): () => void {
    return this.#mark(`fail ${step}`);
  }

  #mark(name: string): () => void {
    const path = join(this.server.folder, name);
    const remove = (): void => rmSync(path, { force: true });
    writeFileSync(path, '');
    onTestFinished(remove);
    return remove;
  }
}
