import type { Actor } from '../actors/actor.js';
import type { GameplayEvent } from '../attributes/systems.js';
import type { EffectLayers } from '../effects/effect-layers.js';
import { Emitter } from '../kernel/emitter.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import type { Vector } from '../spatial/transform.js';
import { hasAnyTag } from '../tags/tag-query.js';
import type { AbilityLayers } from './ability-layers.js';
import { levelOf, type Activation, type Aim, type Grant, type PredictionKey } from './ability-records.js';
import type { AbilityStore } from './ability-store.js';
import { findObstacles, type Attempt } from './activation-checks.js';
import { Run } from './run.js';
import { StepRunner, type RunnerHost } from './step-runner.js';

export interface PlayerRequest {
  /** If not, no refusal may name one. */
  readonly seesEffects: boolean;
  readonly aim?: Aim | undefined;
}

export interface ActivationRequest {
  /** Present when a player asks, and not the server. */
  readonly player?: PlayerRequest | undefined;
  readonly targets?: readonly Actor[] | undefined;
  readonly location?: Vector | undefined;
  readonly setByCaller?: Record<string, number> | undefined;
  readonly event?: GameplayEvent | undefined;
  readonly predictionKey?: PredictionKey | undefined;
}

export type ActivationState = 'Running' | 'Ended' | 'Cancelled';

export function attemptOf(
  owner: Actor,
  grant: Grant,
  { setByCaller, event, targets, player }: ActivationRequest,
): Attempt {
  return {
    owner,
    ability: grant.ability,
    level: levelOf(grant),
    setByCaller: setByCaller ?? null,
    event,
    player,
    target: targets?.[0] ?? event?.target,
  };
}

/** Starts and ends abilities. */
export class Activations implements RunnerHost {
  readonly ended = new Emitter<{ readonly owner: Actor; readonly activation: Activation }>();
  readonly runner: StepRunner;
  /** Only so that the command which started an ability can say how it went. */
  readonly #cancelled = new WeakSet<Activation>();

  /** `world` gives every layer, for steps that higher layers add. */
  constructor(
    private readonly layers: EffectLayers,
    private readonly store: AbilityStore,
    private readonly world: () => AbilityLayers,
  ) {
    const { kernel, actors, tags } = layers;
    this.runner = new StepRunner(kernel, this);
    for (const owner of actors.all()) {
      for (const activation of store.runningOn(owner)) {
        tags.restore(owner, activation.ownedTags);
        this.runner.restore(activation);
      }
    }
    kernel.resumed.listen(() => {
      for (const activation of [...actors.all()].flatMap((owner) => store.runningOn(owner))) {
        if (activation.fingerprint !== store.definitionOf(activation).fingerprint)
          this.end(activation, 'Its definition changed.');
      }
    });
  }

  runOf(activation: Activation): Run | undefined {
    const owner = this.store.ownerOf(activation);
    return owner && new Run(this.world(), owner, activation);
  }

  stateOf(activation: Activation): ActivationState {
    if (this.store.ownerOf(activation)) return 'Running';
    return this.#cancelled.has(activation) ? 'Cancelled' : 'Ended';
  }

  activate(owner: Actor, grant: Grant, request: ActivationRequest): Result<Activation> {
    const { actors, tags } = this.layers;
    const { predictionKey } = request;
    const [obstacle] = findObstacles(this.world(), attemptOf(owner, grant, request));
    if (obstacle) {
      const { reason, detail } = obstacle;
      actors.emit('ability.refused', owner, { ability: grant.ability, reason, detail, predictionKey });
      return refuse('activation_refused', `${grant.ability} cannot be activated: ${detail}.`, { reason });
    }

    const ability = this.store.definitionOf(grant);
    const replaced = ability.instancing === 'InstancedPerActor' ? this.store.runsOf(owner, grant) : [];
    const run = new Run(this.world(), owner, this.create(owner, grant, request));
    const { activation } = run;
    run.setTargets(request.targets?.map((actor) => ({ actor })) ?? []);
    if (request.player?.aim) activation.aim = request.player.aim;
    if (request.event) run.takeEvent(request.event);
    for (const earlier of replaced) this.end(earlier, 'It was activated again.');
    // Ending the earlier run may have taken the grant with it.
    if (!this.store.grantsOf(owner).includes(grant))
      return refuse('not_found', `${grant.ability} was revoked as its earlier run ended.`);

    this.store.setRunning(owner, this.store.runningOn(owner).concat(activation));
    actors.emit('ability.activated', owner, {
      ability: grant.ability,
      activation: activation.id,
      level: activation.level,
      predictionKey,
    });
    tags.change(owner, activation.ownedTags, []);
    this.cancelTagged(owner, ability.cancelAbilitiesWithTags, `${grant.ability} cancelled it.`, activation);
    this.runner.proceed(run);
    return succeed(activation);
  }

  cancelTagged(owner: Actor, tags: readonly string[], reason: string, sparing?: Activation): void {
    if (tags.length === 0) return;
    for (const activation of this.store.runningOn(owner)) {
      if (activation !== sparing && hasAnyTag(this.store.definitionOf(activation).tags, tags))
        this.end(activation, reason);
    }
  }

  /** Lifts its tags, blocks and waits. Effects that it applied stay. */
  end(activation: Activation, reason?: string): void {
    const owner = this.store.ownerOf(activation);
    if (!owner) return;
    const cancelled = reason !== undefined;
    if (cancelled) this.#cancelled.add(activation);
    this.runner.stopWaiting(activation);
    this.store.setRunning(
      owner,
      this.store.runningOn(owner).filter((each) => each !== activation),
    );
    this.layers.actors.emit('ability.ended', owner, {
      ability: activation.ability,
      activation: activation.id,
      cancelled,
      reason,
    });
    this.layers.tags.change(owner, [], activation.ownedTags);
    this.ended.emit({ owner, activation });
  }

  /** The record of a run that has not started. */
  create(owner: Actor, grant: Grant, { setByCaller, location }: ActivationRequest): Activation {
    const { kernel } = this.layers;
    const { fingerprint, activationOwnedTags } = this.store.definitionOf(grant);
    return {
      id: kernel.generateId('activation'),
      owner: owner.id,
      ability: grant.ability,
      fingerprint,
      level: levelOf(grant),
      ownedTags: activationOwnedTags,
      frames: [{ list: 0, index: 0, repeats: 0 }],
      waits: [],
      variables: {},
      setByCaller: setByCaller ?? null,
      targets: [],
      location: location ?? null,
      hasOffer: true,
      eventInstigator: null,
      eventTarget: null,
      pressedAtUs: kernel.clock.nowUs,
      releasedAtUs: null,
    };
  }
}
