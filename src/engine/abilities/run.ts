import { follow, refTo } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import type { GameplayEvent } from '../attributes/systems.js';
import { specFrom, type EffectSpec } from '../effects/effect-spec.js';
import { Evaluation } from '../effects/evaluation.js';
import { evaluate, type Magnitude } from '../effects/magnitude.js';
import type { Ability } from './ability-definition.js';
import type { AbilityLayers } from './ability-layers.js';
import type { Activation, Target } from './ability-records.js';
import type { Recipient } from './ability-step.js';

/** The magnitude of the last gameplay event that started or resumed the ability. */
export const EVENT_MAGNITUDE = 'eventMagnitude';

/** One whom a step acts on, and where it was hit. */
export interface Addressee extends Omit<Target, 'actor'> {
  readonly actor: Actor;
}

/** A running ability, as its steps see it. It holds nothing itself: all that lasts is in the activation. */
export class Run {
  constructor(
    readonly layers: AbilityLayers,
    readonly owner: Actor,
    readonly activation: Activation,
  ) {}

  get ability(): Ability {
    return this.layers.abilities.definitionOf(this.activation);
  }

  get isRunning(): boolean {
    return this.layers.abilities.ownerOf(this.activation) !== undefined;
  }

  /** The body that acts, or the owner when there is none. */
  get avatar(): Actor {
    return this.layers.systems.avatarOf(this.owner) ?? this.owner;
  }

  /** From the owner, at the ability's level, with the values that it was activated with. */
  specFor(effect: string): EffectSpec {
    const { level, setByCaller } = this.activation;
    return specFrom(this.layers.systems, effect, this.owner, level, setByCaller);
  }

  /** `target` is the first of its Targets unless another is given, and the owner when it has none. */
  evaluationFor(target = this.addressees('Targets', 1)[0]?.actor ?? this.owner): Evaluation {
    const evaluation = new Evaluation(
      this.layers,
      this.specFor(this.activation.ability),
      this.layers.systems.ownerFor(target) ?? target,
    );
    evaluation.variables = this.activation.variables;
    return evaluation;
  }

  /** Undefined when the result is not finite, or needs a set-by-caller value that was not given. */
  evaluate(magnitude: Magnitude, target?: Actor): number | undefined {
    if (typeof magnitude === 'number') return magnitude;
    const evaluation = this.evaluationFor(target);
    const value = evaluate(magnitude, evaluation);
    return Number.isFinite(value) && evaluation.missingTag === undefined ? value + 0 : undefined;
  }

  /** Those that have been destroyed are left out. */
  addressees(to: Recipient, limit = Infinity): Addressee[] {
    const { targets, eventInstigator, eventTarget } = this.activation;
    if (to === 'Self') return [{ actor: this.owner }];
    const named = to === 'EventInstigator' ? eventInstigator : eventTarget;
    const found: Addressee[] = [];
    for (const target of to === 'Targets' ? targets : named ? [{ actor: named }] : []) {
      const actor = follow(this.layers.actors, target.actor);
      if (actor && found.push({ ...target, actor }) >= limit) break;
    }
    return found;
  }

  /** Calls `act` for each that is still there, while the ability runs and the work budget lasts. */
  forEach(to: Recipient, act: (addressee: Addressee) => void): void {
    for (const addressee of this.addressees(to)) {
      if (!this.isRunning || (to === 'Targets' && !this.layers.kernel.work.spend(this.activation.ability)))
        return;
      if (this.layers.actors.isAlive(addressee.actor)) act(addressee);
    }
  }

  setTargets(targets: readonly Addressee[]): void {
    this.activation.targets = targets.map(({ actor, location, normal }) => ({
      actor: refTo(actor),
      ...(location && { location }),
      ...(normal && { normal }),
    }));
  }

  setVariable(name: string, value: number): void {
    this.activation.variables = { ...this.activation.variables, [name]: value };
  }

  takeEvent({ instigator, target, magnitude }: GameplayEvent): void {
    this.activation.eventInstigator = instigator ? refTo(instigator) : null;
    this.activation.eventTarget = target ? refTo(target) : null;
    this.setVariable(EVENT_MAGNITUDE, magnitude ?? 0);
  }
}
