import type { AgentReport, Desired } from '../../protocol/fleet.js';
import { DOWN, neededRank, rankOf, UP, type AgentState, type Rung } from './ladder.js';

export type FeatureReport = NonNullable<AgentReport['features']>[string];

/** A step that failed, or that the game put off. */
export interface Setback {
  readonly error: FeatureReport['error'];
  isDue: boolean;
}

export interface LocalFeature {
  readonly name: string;
  state: AgentState;
  desired: Desired['desired'][string];
  isDenied: boolean;
  dependencies: Desired['dependencies'][string];
  actions: Desired['actions'][string];
  running?: Rung | undefined;
  setback?: Setback | undefined;
}

export interface Move {
  readonly feature: LocalFeature;
  readonly rung: Rung;
}

const isBelowGoal = ({ state, desired }: LocalFeature): boolean => rankOf(state) < rankOf(desired);
const isAboveGoal = ({ state, desired }: LocalFeature): boolean => rankOf(state) > rankOf(desired);
const isFree = ({ running, setback }: LocalFeature): boolean => !running && (setback?.isDue ?? true);

/** Where this process has each feature, and which step comes next. It does no I/O and has no clock. */
export class LocalFeatures {
  /** Dependencies first. */
  #features: LocalFeature[] = [];
  readonly #holds = new Set<{ readonly name: string }>();
  readonly #startingStates: Map<string, AgentState>;

  constructor(startingStates: Readonly<Record<string, AgentState>> = {}) {
    this.#startingStates = new Map(
      Object.entries(startingStates).map(([name, state]) => [name.toLowerCase(), state]),
    );
  }

  get all(): readonly LocalFeature[] {
    return this.#features;
  }

  /** A feature that the server no longer lists goes down first, and is then forgotten. */
  follow(answer: Desired): void {
    const [known, listed] = [new Map(this.#features.map((each) => [each.name, each])), new Set(answer.order)];
    const unlisted = this.#features.filter(
      ({ name, state, running }) => !listed.has(name) && (running || state !== 'Installed'),
    );
    const denied = new Set(answer.denied);
    this.#features = [...answer.order.map((name) => known.get(name) ?? this.#create(name)), ...unlisted];
    for (const feature of this.#features) {
      const { name } = feature;
      const [desired, isDenied] = [entryOf(answer.desired, name) ?? 'Installed', denied.has(name)];
      if (desired !== feature.desired || isDenied !== feature.isDenied) feature.setback = undefined;
      feature.desired = desired;
      feature.isDenied = isDenied;
      // The server stops sending these on the way down, when they are still needed to undo the feature.
      const isFalling = isAboveGoal(feature) || (feature.running && rankOf(desired) === 0);
      feature.actions = entryOf(answer.actions, name) ?? (isFalling ? feature.actions : []);
      if (listed.has(name)) feature.dependencies = entryOf(answer.dependencies, name) ?? [];
    }
  }

  /** Returns how to let go. */
  hold(name: string): () => void {
    const hold = { name: name.toLowerCase() };
    this.#holds.add(hold);
    return () => void this.#holds.delete(hold);
  }

  /** The next step down of a denied feature, which waits for nothing else. */
  urgentMove(): Move | undefined {
    return moveOf(this.#features.findLast((each) => each.isDenied && isAboveGoal(each) && isFree(each)));
  }

  /** Down in reverse order, and then up in order. */
  nextMove(): Move | undefined {
    const [pinned, blocked] = [this.#pinned(), this.#blocked()];
    return moveOf(
      this.#features.findLast((each) => isAboveGoal(each) && isFree(each) && !pinned.has(each)) ??
        this.#features.find((each) => isBelowGoal(each) && isFree(each) && !blocked.has(each)),
    );
  }

  report(): Record<string, FeatureReport> {
    const [pinned, blocked] = [this.#pinned(), this.#blocked()];
    return Object.fromEntries(
      this.#features.map((feature) => [
        feature.name,
        reportOn(feature, pinned.has(feature), blocked.get(feature)),
      ]),
    );
  }

  /** Those that cannot go down: they are held, or needed by one that is held or stuck. */
  #pinned(): Set<LocalFeature> {
    const held = new Set(Array.from(this.#holds, ({ name }) => name));
    const floors = new Map<string, number>();
    const pinned = new Set<LocalFeature>();
    for (const feature of this.#features.toReversed()) {
      const rank = rankOf(feature.state);
      const kept = feature.isDenied
        ? 0
        : held.has(feature.name.toLowerCase())
          ? rank
          : (floors.get(feature.name) ?? 0);
      if (kept >= rank) pinned.add(feature);
      const floor = feature.setback && isAboveGoal(feature) ? rank : Math.min(rank, kept);
      for (const need of feature.dependencies)
        floors.set(need.name, Math.max(floors.get(need.name) ?? 0, neededRank(floor, need)));
    }
    return pinned;
  }

  /** Those that cannot go up, each with the dependency that did not get far enough. */
  #blocked(): Map<LocalFeature, string> {
    const stuckAt = new Map<string, number>();
    const blocked = new Map<LocalFeature, string>();
    for (const feature of this.#features.filter(isBelowGoal)) {
      const rank = rankOf(feature.state);
      const cause = feature.dependencies.find(
        (need) => !need.optional && (stuckAt.get(need.name) ?? Infinity) < neededRank(rank + 1, need),
      );
      if (cause) blocked.set(feature, cause.name);
      if (cause || feature.setback) stuckAt.set(feature.name, rank);
    }
    return blocked;
  }

  #create(name: string): LocalFeature {
    const state = this.#startingStates.get(name.toLowerCase()) ?? 'Installed';
    this.#startingStates.delete(name.toLowerCase());
    return { name, state, desired: state, isDenied: false, dependencies: [], actions: [] };
  }
}

function entryOf<Value>(table: Readonly<Record<string, Value>>, name: string): Value | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function moveOf(feature: LocalFeature | undefined): Move | undefined {
  if (!feature) return undefined;
  const rungs: Partial<Record<AgentState, Rung>> = isBelowGoal(feature) ? UP : DOWN;
  const rung = rungs[feature.state];
  return rung && { feature, rung };
}

/** A setback is reported until a step succeeds, so that trying again does not look like progress. */
function reportOn(feature: LocalFeature, isPinned: boolean, blocker: string | undefined): FeatureReport {
  const { state, desired, running, setback } = feature;
  if (blocker !== undefined) {
    const error = { code: 'dependency_failed', message: `It needs ${blocker}, which failed on this agent.` };
    return { state: 'ErrorWaitingForDependencies', error, held: false };
  }
  if (setback?.error) {
    const isRising = isBelowGoal(feature) && state !== 'Active';
    return { state: isRising ? `Error${UP[state].during}` : state, error: setback.error, held: false };
  }
  if (running && !setback) return { state: running.during, error: null, held: false };
  const hasArrived = rankOf(state) === rankOf(desired);
  return {
    state: hasArrived ? desired : state,
    error: null,
    held: (isPinned || Boolean(setback)) && isAboveGoal(feature),
  };
}
