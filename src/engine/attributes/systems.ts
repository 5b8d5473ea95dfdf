import * as z from 'zod';
import { actorLineage } from '../actors/actor-classes.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import { Emitter } from '../kernel/emitter.js';
import { quote } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { refuse, succeed, type Result } from '../kernel/result.js';

export interface GameplayEvent {
  readonly tag: string;
  readonly instigator?: Actor | undefined;
  readonly target?: Actor | undefined;
  readonly magnitude?: number | undefined;
  /** The activation that sent it, which does not hear it. */
  readonly sender?: object;
}

/** Which actors own an ability system. A system is known by its owner, and each layer keeps its part of it there. */
export class Systems {
  readonly created = new Emitter<Actor>();
  /** The system has gone, and its owner lives on. */
  readonly removed = new Emitter<Actor>();
  /** The system is still whole. Listeners that were added last hear first, so higher layers go before lower ones. */
  readonly #onRemoval: ((owner: Actor) => void)[] = [];
  readonly eventSent = new Emitter<{ readonly owner: Actor; readonly event: GameplayEvent }>();
  readonly #describers: ((owner: Actor) => object)[] = [];
  readonly #origin: ActorPart<'class' | 'grants' | 'closing'>;

  constructor(
    private readonly kernel: Kernel,
    private readonly actors: Actors,
  ) {
    this.#origin = new ActorPart(kernel, actors, 'abilitySystem', z.enum(['class', 'grants']), () => 'class');
    actors.addAspect({
      destroying: (actor) => this.#close(actor),
      describe: (actor) => {
        const owner = this.ownerFor(actor);
        return { abilitySystem: owner ? this.describe(owner) : null };
      },
    });
  }

  onRemoval(listener: (owner: Actor) => void): void {
    this.#onRemoval.unshift(listener);
  }

  addDescriber(describe: (owner: Actor) => object): void {
    this.#describers.push(describe);
  }

  /** False from the moment that its removal begins, so that nothing is added to a system on its way out. */
  isOwner(actor: Actor): boolean {
    const origin = this.#origin.get(actor);
    return origin !== undefined && origin !== 'closing';
  }

  isMadeByGrants(owner: Actor): boolean {
    return this.#origin.get(owner) === 'grants';
  }

  /** The owner of the system that an actor uses: itself, or else its player state. */
  ownerFor(actor: Actor | undefined): Actor | undefined {
    if (!actor || this.isOwner(actor)) return actor;
    const playerState = this.actors.get(actor.playerState);
    return playerState && this.isOwner(playerState) ? playerState : undefined;
  }

  require(id: string): Result<Actor> {
    const actor = this.actors.require(id);
    if (!actor.ok) return actor;
    const owner = this.ownerFor(actor.value);
    if (owner) return succeed(owner);
    return refuse(
      'no_ability_system',
      `The actor ${quote(id)} has no ability system. Give its class an "abilitySystem", or link it to a player state that has one.`,
    );
  }

  /** The body that acts for a system. Of several that share it, the newest pawn. */
  avatarOf(owner: Actor): Actor | undefined {
    const isA = (actor: Actor, kind: string): boolean =>
      actorLineage(this.kernel.content, actor.class).names.includes(kind);
    const users = this.actors
      .linkedTo(owner)
      .filter((actor) => actor !== owner && this.ownerFor(actor) === owner);
    return (
      users.findLast((actor) => isA(actor, 'Pawn')) ??
      users.at(-1) ??
      (isA(owner, 'PlayerState') ? undefined : owner)
    );
  }

  create(owner: Actor, origin: 'class' | 'grants'): void {
    if (this.#origin.get(owner)) return;
    this.#origin.set(owner, origin);
    this.created.emit(owner);
  }

  remove(owner: Actor): void {
    if (!this.isOwner(owner)) return;
    this.#close(owner);
    this.actors.emit('ability-system.removed', owner);
    this.removed.emit(owner);
  }

  #close(owner: Actor): void {
    if (!this.isOwner(owner)) return;
    this.#origin.set(owner, 'closing');
    for (const listener of this.#onRemoval) listener(owner);
    this.#origin.clear(owner);
  }

  sendEvent(owner: Actor, event: GameplayEvent): void {
    const { tag, instigator, target, magnitude } = event;
    this.actors.emit('gameplay-event', owner, {
      tag,
      instigator: instigator?.id,
      target: target?.id,
      magnitude,
    });
    this.eventSent.emit({ owner, event });
  }

  describe(owner: Actor): object {
    const view = { owner: owner.id, avatar: this.avatarOf(owner)?.id ?? null };
    for (const describe of this.#describers) Object.assign(view, describe(owner));
    return view;
  }
}
