import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Member } from '../../engine/features/scope.js';
import { isAbove } from '../../engine/features/states.js';
import { FleetPlan, type DesiredStates } from '../../engine/fleet/fleet-plan.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import type { Desired } from '../../protocol/fleet.js';
import { Releases, type ReleasedFeature } from './releases.js';

/** With its JSON, since thousands of agents get the same. */
export interface Answer {
  readonly desired: Desired;
  readonly text: string;
}

/** What agents and OpenFeature clients are told. It is worked out only when someone asks. */
@Injectable()
export class Desires {
  /** Some member may have something new to hear. */
  readonly changed = new Emitter();
  readonly #answers = new WeakMap<DesiredStates, Answer>();
  #plan = new FleetPlan<ReleasedFeature>([]);
  #expected: FleetPlan | undefined;
  #isOutdated = true;
  #isNewsDue = false;

  constructor(private readonly releases: Releases) {
    releases.stirred.listen(() => {
      [this.#isOutdated, this.#expected] = [true, undefined];
      if (this.#isNewsDue) return;
      this.#isNewsDue = true;
      setImmediate(() => {
        this.#isNewsDue = false;
        this.changed.emit();
      });
    });
  }

  /** The same object until something in it changes. */
  get plan(): FleetPlan<ReleasedFeature> {
    if (this.#isOutdated) {
      const features = this.releases.stored();
      if (!areSame(features, this.#plan.features)) this.#plan = new FleetPlan(features);
      this.#isOutdated = false;
    }
    return this.#plan;
  }

  /** The plan as it will be once this server's machines have arrived. */
  get expected(): FleetPlan {
    return (this.#expected ??= new FleetPlan(this.releases.expected()));
  }

  answerFor(member: Member): Answer {
    const { plan } = this;
    const states = plan.desiredOf(member);
    let answer = this.#answers.get(states);
    if (!answer) this.#answers.set(states, (answer = compose(plan.features, states)));
    return answer;
  }
}

function compose(features: readonly ReleasedFeature[], states: DesiredStates): Answer {
  const acting = features.filter(
    ({ name, actions }) => actions.length > 0 && isAbove(states.get(name) ?? 'Installed', 'Installed'),
  );
  const dependants = features.filter(({ dependencies }) => dependencies.length > 0);
  const content = {
    desired: Object.fromEntries(states),
    denied: features.filter(({ ceiling }) => ceiling !== 'Active').map(({ name }) => name),
    order: [...states.keys()],
    dependencies: Object.fromEntries(dependants.map(({ name, dependencies }) => [name, dependencies])),
    actions: Object.fromEntries(acting.map(({ name, actions }) => [name, actions])),
  };
  // Of the content, so that it survives a restart and stands when only others are affected.
  const version = createHash('sha256').update(JSON.stringify(content)).digest('base64url').slice(0, 16);
  const desired = { ...content, version };
  return { desired, text: JSON.stringify(desired) };
}

function areSame(first: readonly ReleasedFeature[], second: readonly ReleasedFeature[]): boolean {
  const fieldsOf = (feature: ReleasedFeature): (keyof ReleasedFeature)[] =>
    Object.keys(feature) as (keyof ReleasedFeature)[];
  return (
    first.length === second.length &&
    first.every((feature, index) =>
      fieldsOf(feature).every((field) => feature[field] === second[index]?.[field]),
    )
  );
}
