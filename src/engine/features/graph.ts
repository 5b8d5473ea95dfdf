import { NameMap } from '../kernel/name-map.js';
import type { Dependency } from './dependency.js';

export interface GraphFeature {
  readonly name: string;
  readonly dependencies: readonly Dependency[];
  readonly isBundle?: boolean;
}

type EdgeTest = (edge: Dependency) => boolean;

/** Who needs whom. An edge is named after the feature at its far end, in either direction. */
export class FeatureGraph {
  /** Every feature, each after all of its dependencies. */
  readonly order: readonly string[];
  /** The features that have to be downloaded. */
  readonly bundles: ReadonlySet<string>;
  readonly #dependencies = new NameMap<Dependency[]>();
  readonly #dependants = new NameMap<Dependency[]>();

  /** Edges to unknown features are left out. Throws on a cycle, which discovery must have broken. */
  constructor(features: readonly GraphFeature[]) {
    for (const { name } of features) this.#dependants.set(name, []);
    for (const { name, dependencies } of features) {
      const known = dependencies.filter((edge) => this.#dependants.has(edge.name));
      this.#dependencies.set(name, known);
      for (const edge of known) this.#dependants.get(edge.name)?.push({ ...edge, name });
    }
    this.bundles = new Set(features.filter(({ isBundle }) => isBundle).map(({ name }) => name));
    this.order = this.#sortByDependencies();
  }

  dependenciesOf(name: string): readonly Dependency[] {
    return this.#dependencies.get(name) ?? [];
  }

  dependantsOf(name: string): readonly Dependency[] {
    return this.#dependants.get(name) ?? [];
  }

  /** These features and all that they need, directly or not, along the edges that pass `follow`. */
  withDependencies(names: Iterable<string>, follow?: EdgeTest): Set<string> {
    return reach(names, this.#dependencies, follow);
  }

  /** These features and all that need them, directly or not, along the edges that pass `follow`. */
  withDependants(names: Iterable<string>, follow?: EdgeTest): Set<string> {
    return reach(names, this.#dependants, follow);
  }

  #sortByDependencies(): string[] {
    const unplaced = new Map(Array.from(this.#dependencies, ([name, edges]) => [name, edges.length]));
    const order = [...unplaced.keys()].filter((name) => unplaced.get(name) === 0);
    for (const placed of order) {
      for (const { name } of this.dependantsOf(placed)) {
        const left = (unplaced.get(name) ?? 0) - 1;
        unplaced.set(name, left);
        if (left === 0) order.push(name);
      }
    }
    if (order.length < unplaced.size) throw new Error('The features depend on each other in a cycle');
    return order;
  }
}

function reach(
  names: Iterable<string>,
  edges: NameMap<Dependency[]>,
  follow: EdgeTest = () => true,
): Set<string> {
  const found = new Set(names);
  for (const name of found) {
    for (const edge of edges.get(name) ?? []) if (follow(edge)) found.add(edge.name);
  }
  return found;
}
