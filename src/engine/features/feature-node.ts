import { holdAt, NO_HOLD, type Dependency } from './dependency.js';
import { FeatureMachine, type StateChange } from './machine.js';
import { higherOf, isAbove, lowerOf, type DestinationState, type FeatureState } from './states.js';
import { DEPENDENCY_SETBACKS, legDown, legUp, type Leg } from './transitions.js';

export interface Link {
  readonly node: FeatureNode;
  readonly edge: Dependency;
}

/**
 * A machine among its neighbours. It rises only when its target or a dependant needs it now, so a
 * dependant that fails early switches nothing on. It falls only when no dependant is on its way to
 * need it either, so a dependency that changes hands never blinks.
 */
export class FeatureNode {
  readonly machine: FeatureMachine;
  dependencies: readonly Link[] = [];
  dependants: readonly Link[] = [];
  /** Its place in dependency order. */
  rank = 0;
  isBundle = false;

  target: DestinationState = 'Installed';
  /** The highest of the holds that worlds have on it. */
  hold = NO_HOLD;
  ceiling: DestinationState = 'Active';
  mayRetry = false;
  /** While above zero it starts no new leg. */
  brakes = 0;

  #wanted = NO_HOLD;
  /** Where it will come to rest, given what has failed. */
  #aim = NO_HOLD;
  /** Where its holders need it at this moment. */
  #needed = NO_HOLD;
  #passedOn = '';

  constructor(readonly name: string) {
    this.machine = new FeatureMachine(name);
  }

  get isSettled(): boolean {
    if (this.machine.error) return this.#isStuck && (this.isAskedToRise || this.#failedToUninstall);
    return !this.machine.leg && this.machine.secured === this.#aim;
  }

  /** Where the targets and holds would put it if nothing failed. */
  get wanted(): DestinationState {
    return this.#wanted;
  }

  /** Whether anyone wants it above where it is. An error stays on show, and a download goes on, for that long. */
  get isAskedToRise(): boolean {
    return this.#isRising || isAbove(this.#wanted, this.machine.secured);
  }

  /** The state for which it needs its dependencies at this moment. */
  get claim(): DestinationState {
    const { machine } = this;
    if (machine.leg || this.#isStuck || !this.#isRising) return machine.occupied;
    return legUp(machine.secured, this.isBundle)?.to ?? machine.secured;
  }

  /** The state for which it will need its dependencies in the end. */
  get outlook(): DestinationState {
    return this.#isStuck ? lowerOf(this.machine.secured, this.#aim) : this.#aim;
  }

  /** Takes in what its dependants need. Returns whether its dependencies must do the same. */
  reconsider(): boolean {
    const own = higherOf(this.target, this.hold);
    let [wanted, aim, needed] = [own, own, lowerOf(this.hold, this.ceiling)];
    for (const { node, edge } of this.dependants) {
      wanted = higherOf(wanted, holdAt(node.#wanted, edge));
      aim = higherOf(aim, holdAt(node.outlook, edge));
      // A ceiling beats holders, but waits for those that are coming down with it.
      const hold = holdAt(node.claim, edge);
      needed = higherOf(needed, node.ceiling === 'Active' ? lowerOf(hold, this.ceiling) : hold);
    }
    this.#wanted = lowerOf(wanted, this.ceiling);
    this.#aim = lowerOf(aim, this.ceiling);
    this.#needed = needed;

    const before = this.#passedOn;
    this.#passedOn = `${this.#wanted} ${this.outlook} ${this.claim} ${this.ceiling}`;
    return this.#passedOn !== before;
  }

  /** Takes one step, if it should and can. */
  move(): StateChange | undefined {
    const { machine } = this;
    if (machine.isWorking) return undefined;
    if (machine.leg) return this.#afterDependencies(machine.leg, machine.upcoming, () => machine.step());
    if (this.brakes > 0) return undefined;

    const up = legUp(machine.secured, this.isBundle);
    if (this.#failedToUninstall) {
      if (!this.#isRising) return this.mayRetry ? machine.retry() : undefined;
    } else if (machine.error) {
      if (!this.isAskedToRise) return machine.backOut();
      if (this.#isStuck || !up) return undefined;
      return this.#afterDependencies(up, machine.retryFrom, () => machine.retry());
    }
    if (this.#isRising && up) return this.#afterDependencies(up, up.through[0], () => machine.begin(up));

    const down = legDown(machine.secured, this.#aim);
    const isFalling = isAbove(machine.secured, higherOf(this.#aim, this.#needed));
    return isFalling && down ? machine.begin(down) : undefined;
  }

  get #isRising(): boolean {
    return isAbove(lowerOf(higherOf(this.target, this.#needed), this.ceiling), this.machine.secured);
  }

  get #isStuck(): boolean {
    if (this.#failedToUninstall) return !this.mayRetry && !this.#isRising;
    return this.machine.error !== null && !(this.mayRetry && this.#isRising);
  }

  /** The one error on the way down: a retry falls on, and a rise needs no retry. */
  get #failedToUninstall(): boolean {
    return this.machine.state === 'ErrorUninstalling';
  }

  #afterDependencies(
    leg: Leg,
    next: FeatureState | undefined,
    go: () => StateChange,
  ): StateChange | undefined {
    const setback = next && DEPENDENCY_SETBACKS[next];
    if (!setback) return go();
    let isWaiting = false;
    for (const { node, edge } of this.dependencies) {
      const need = holdAt(leg.to, edge);
      if (!isAbove(need, node.machine.secured)) continue;
      const obstacle = node.#obstacleTo(need);
      if (obstacle === undefined) isWaiting = true;
      else if (!edge.optional) {
        const message = `${this.name} needs ${node.name} at ${need}, but ${obstacle}`;
        return this.machine.stall(leg, setback, { code: 'dependency_failed', message });
      }
    }
    return isWaiting ? undefined : go();
  }

  #obstacleTo(state: DestinationState): string | undefined {
    if (isAbove(state, this.ceiling)) return `${this.name} may not rise above ${this.ceiling}.`;
    const { error } = this.machine;
    if (!error || this.mayRetry || this.#failedToUninstall) return undefined;
    // Passing on only the first cause keeps the message short at the end of a long chain.
    const cause = error.code === 'dependency_failed' ? '.' : `: ${error.message}`;
    return `${this.name} is in ${this.machine.state}${cause}`;
  }
}
