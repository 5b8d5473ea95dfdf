import { NameMap } from '../kernel/name-map.js';
import type { Failure } from '../kernel/result.js';
import { holdAt, NO_HOLD, type Dependency } from './dependency.js';
import { FeatureNode, type Link } from './feature-node.js';
import { FeatureGraph } from './graph.js';
import type { Position, StateChange } from './machine.js';
import { previewMoves, type PlannedMove } from './preview.js';
import { isAbove, type DestinationState, type FeatureState } from './states.js';

export interface Holder {
  readonly kind: 'feature' | 'world';
  readonly name: string;
  readonly state: DestinationState;
}

export interface MachineStatus {
  readonly state: FeatureState;
  readonly error: Failure | null;
  /** The highest destination whose work is in place. */
  readonly secured: DestinationState;
  /** Where it could stop soonest. A download can be given up; any other step has to finish. */
  readonly nextDestination: DestinationState;
  /** Where it will come to rest. */
  readonly outlook: DestinationState;
  /** Where it would, if nothing failed. */
  readonly wanted: DestinationState;
  /** Whether a target or a holder wants it above `secured`. */
  readonly isAskedToRise: boolean;
  readonly isSettled: boolean;
}

/**
 * Every feature's machine. It decides and does nothing: the host changes inputs, calls `advance`, does
 * the work of each working state that was entered, reports it with `finishWork`, and advances again.
 */
export class FeatureMachines {
  #graph = new FeatureGraph([]);
  #nodes = new NameMap<FeatureNode>();
  readonly #dirty = new Set<FeatureNode>();
  readonly #unsettled = new Set<FeatureNode>();
  #changes: StateChange[] = [];

  get graph(): FeatureGraph {
    return this.#graph;
  }

  get areAllSettled(): boolean {
    return this.#dirty.size === 0 && this.#unsettled.size === 0;
  }

  /** Keeps the machines of features that stay. Those that leave must be at rest. */
  setGraph(graph: FeatureGraph): void {
    const kept = (name: string): FeatureNode | undefined =>
      this.#nodes.declaredName(name) === name ? this.#nodes.get(name) : undefined;
    this.#graph = graph;
    this.#nodes = new NameMap(graph.order.map((name) => [name, kept(name) ?? new FeatureNode(name)]));
    this.#dirty.clear();
    this.#unsettled.clear();
    const link = (edge: Dependency): Link => ({ node: this.#node(edge.name), edge });
    this.#nodes.values().forEach((node, rank) => {
      node.rank = rank;
      node.isBundle = graph.bundles.has(node.name);
      node.dependencies = graph.dependenciesOf(node.name).map(link);
      node.dependants = graph.dependantsOf(node.name).map(link);
      this.#dirty.add(node);
    });
  }

  setTarget(name: string, target: DestinationState): void {
    this.#touch(name).target = target;
  }

  setHold(name: string, hold: DestinationState): void {
    this.#touch(name).hold = hold;
  }

  /** Caps a feature whatever holds it. Those that require it must be capped too. */
  setCeiling(name: string, ceiling: DestinationState): void {
    const node = this.#touch(name);
    node.ceiling = ceiling;
    for (const dependant of node.dependants) this.#dirty.add(dependant.node);
  }

  /** Keeps a machine at the next destination that it reaches. Returns the function that frees it. */
  brake(name: string): () => void {
    const node = this.#node(name);
    node.brakes += 1;
    return () => {
      node.brakes -= 1;
      if (this.#nodes.get(name) === node) this.#dirty.add(node);
    };
  }

  /** Lets a feature that has not got to `state` try its failed step again, and its dependencies theirs. */
  retry(name: string, state: DestinationState): void {
    const { machine } = this.#node(name);
    if (!machine.error && !isAbove(state, machine.secured)) return;
    for (const each of this.#graph.withDependencies([name])) {
      if (this.#node(each).machine.error) this.#touch(each).mayRetry = true;
    }
  }

  isWorkingOn(name: string): boolean {
    return this.#nodes.get(name)?.machine.isWorking ?? false;
  }

  finishWork(name: string, error?: Failure): void {
    const node = this.#node(name);
    this.#record(node, node.machine.finishWork(error));
  }

  /** Moves every machine as far as it can go without the host, and returns the steps taken, in order. */
  advance(): StateChange[] {
    while (this.#dirty.size > 0) {
      for (const node of this.#reconsider()) {
        const change = node.move();
        if (change) this.#record(node, change);
        this.#noteRest(node);
      }
    }
    const changes = this.#changes;
    this.#changes = [];
    return changes;
  }

  positionOf(name: string): Position {
    return this.#node(name).machine.position;
  }

  /** For machines that mirror another host's: they are placed and reviewed, and never advanced. */
  place(name: string, position: Position): void {
    const node = this.#node(name);
    node.machine.place(position);
    this.#record(node, undefined);
  }

  /** Works out where each machine is bound, and moves none. */
  review(): void {
    for (const node of this.#reconsider()) this.#noteRest(node);
  }

  /** Has the next `advance` look at every machine, as it must after reviews. */
  stir(): void {
    for (const node of this.#nodes.values()) this.#dirty.add(node);
  }

  status(name: string): MachineStatus {
    const node = this.#node(name);
    const { state, error, secured, leg } = node.machine;
    const isSettled = !this.#dirty.has(node) && node.isSettled;
    return {
      state,
      error,
      secured,
      nextDestination: leg && state !== 'Downloading' ? leg.to : secured,
      outlook: node.outlook,
      wanted: node.wanted,
      isAskedToRise: node.isAskedToRise,
      isSettled,
    };
  }

  holdersOf(name: string): Holder[] {
    return this.#node(name)
      .dependants.map(({ node, edge }): Holder => ({
        kind: 'feature',
        name: node.name,
        state: holdAt(node.claim, edge),
      }))
      .filter(({ state }) => state !== NO_HOLD);
  }

  /** What would move if these targets were set, in order of arrival. */
  preview(targets: ReadonlyMap<string, DestinationState>): PlannedMove[] {
    const affected = Array.from(this.#graph.withDependencies(targets.keys()), (name) => this.#node(name));
    return previewMoves(affected, targets);
  }

  /** Spreads needs down from the dirty nodes until they agree. Returns every node that it visited. */
  #reconsider(): FeatureNode[] {
    const dependantsFirst = (nodes: Set<FeatureNode>): FeatureNode[] =>
      [...nodes].sort((a, b) => b.rank - a.rank);
    const visited = new Set<FeatureNode>();
    const pending = new Set(dependantsFirst(this.#dirty));
    this.#dirty.clear();
    for (const node of pending) {
      pending.delete(node);
      visited.add(node);
      if (node.reconsider()) for (const dependency of node.dependencies) pending.add(dependency.node);
    }
    return dependantsFirst(visited);
  }

  #noteRest(node: FeatureNode): void {
    if (node.isSettled) this.#unsettled.delete(node);
    else this.#unsettled.add(node);
  }

  #record(node: FeatureNode, change: StateChange | undefined): void {
    node.mayRetry = false;
    this.#dirty.add(node);
    if (change) this.#changes.push(change);
    // Dependants wait only for arrivals and failures.
    if (!node.machine.leg) for (const dependant of node.dependants) this.#dirty.add(dependant.node);
  }

  #touch(name: string): FeatureNode {
    const node = this.#node(name);
    this.#dirty.add(node);
    return node;
  }

  #node(name: string): FeatureNode {
    const node = this.#nodes.get(name);
    if (!node) throw new Error(`There is no machine for ${name}`);
    return node;
  }
}
