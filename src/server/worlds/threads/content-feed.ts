import type { CodeFile } from '../../../content/code/loaded-code.js';
import type { ContentLibrary } from '../../../content/library.js';
import type { FeaturePlugin } from '../../../content/types.js';
import type { Situation } from '../../../engine/actions/situation.js';
import type { DefinitionSet } from '../../../engine/kernel/definition-catalog.js';
import type { Owner } from '../../../engine/kernel/owner.js';
import type { Update } from './messages.js';

/** What one worker has been told so far, so that it is sent only what is new. */
export class ContentFeed {
  readonly #definitions = new Map<Owner, DefinitionSet>();
  readonly #code = new Map<Owner, CodeFile>();
  #plugins: readonly FeaturePlugin[] | undefined;
  #situation: Situation | undefined;
  #revision = 0;

  constructor(private readonly library: ContentLibrary) {}

  /** Of the last update that it gave. */
  get revision(): number {
    return this.#revision;
  }

  /** `plugins` and `situation` must be the same objects until they change. */
  nextUpdate(plugins: readonly FeaturePlugin[], situation: Situation): Update | undefined {
    const owners = new Set([
      null,
      ...plugins.map(({ name }) => name),
      ...this.#definitions.keys(),
      ...this.#code.keys(),
    ]);
    const definitions: [Owner, DefinitionSet | undefined][] = [];
    const code: [Owner, string | undefined][] = [];
    for (const owner of owners) {
      const now = this.library.contentOf(owner);
      if (remember(this.#definitions, owner, now.definitions)) definitions.push([owner, now.definitions]);
      if (remember(this.#code, owner, now.code)) code.push([owner, now.code?.path]);
    }
    const [arePluginsNew, isSituationNew] = [plugins !== this.#plugins, situation !== this.#situation];
    if (!arePluginsNew && !isSituationNew && definitions.length + code.length === 0) return undefined;
    [this.#plugins, this.#situation] = [plugins, situation];
    const dependencies = (): [string, string[]][] =>
      plugins.map((plugin) => [plugin.name, plugin.dependencies.map(({ name }) => name)]);
    return {
      revision: (this.#revision += 1),
      definitions,
      code,
      ...(arePluginsNew && {
        discovered: { ...this.library.discoveredNames(), dependencies: dependencies() },
      }),
      ...(isSituationNew && { situation }),
    };
  }
}

/** Returns whether the value is news. */
function remember<Value>(known: Map<Owner, Value>, owner: Owner, value: Value | undefined): boolean {
  if (known.get(owner) === value) return false;
  if (value === undefined) known.delete(owner);
  else known.set(owner, value);
  return true;
}
