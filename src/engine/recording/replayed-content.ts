import type { DefinitionSet } from '../kernel/definition-catalog.js';
import type { Owner } from '../kernel/owner.js';
import type { WorldContent } from '../kernel/world-content.js';
import { contentOf, type LoadedOwner, type LoadedProject } from '../world/loaded-project.js';
import { hashDefinitions, hashNames, type ContentStamp } from './content-stamp.js';

/** Today's project, with only the features registered that the recorded world had at each step. */
export class ReplayedContent {
  readonly content: WorldContent;
  /** How it differs from what was recorded, in sentences. */
  readonly differences = new Set<string>();
  readonly #owners: ReadonlyMap<Owner, LoadedOwner>;
  readonly #hashes = new Map<DefinitionSet, string>();
  readonly #names: string;

  constructor(project: LoadedProject) {
    this.content = contentOf(project);
    this.#owners = new Map(project.owners.map((each) => [each.owner, each]));
    this.#names = hashNames(project.discovered);
    for (const { definitions, registered } of project.owners)
      for (const set of new Set([definitions, registered])) this.#hashes.set(set, hashDefinitions(set));
  }

  follow(stamp: ContentStamp): void {
    if (stamp.names !== this.#names)
      this.differences.add('The features, their dependencies or the tags in ini and C++ files have changed.');
    const wanted = new Map(stamp.owners.map((recorded) => [recorded.feature, this.#match(recorded)]));
    for (const owner of this.#owners.keys()) {
      const set = wanted.get(owner);
      if (this.content.catalog.setOf(owner) !== set) this.content.setDefinitions(owner, set);
    }
  }

  #match({ feature, definitions, code }: ContentStamp['owners'][number]): DefinitionSet | undefined {
    const name = feature ?? 'base content';
    const today = this.#owners.get(feature);
    if (!today) {
      this.differences.add(`The feature ${name} is missing, or does not load.`);
      return undefined;
    }
    if (code !== undefined && code !== today.code?.hash)
      this.differences.add(`The code of ${name} has changed.`);
    const same = [today.definitions, today.registered].find((set) => this.#hashes.get(set) === definitions);
    if (!same) this.differences.add(`The definitions of ${name} have changed.`);
    return same ?? today.definitions;
  }
}
