import * as z from 'zod';
import type { AbilityLayers } from '../abilities/ability-layers.js';
import { predictionKeySchema, type PredictionKey } from '../abilities/ability-records.js';
import { actorLineage } from '../actors/actor-classes.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor, ActorFields } from '../actors/actor.js';
import { idSchema } from '../kernel/schemas.js';

/** More than a client can have under way at once. */
const REMEMBERED_PREDICTIONS = 64;

const seatSchema = z.strictObject({
  /** As last announced. */
  avatar: idSchema.nullable(),
  /** The newest last. */
  confirmed: z.array(predictionKeySchema).readonly(),
});

export interface PlayerLayers extends AbilityLayers {
  readonly players: Players;
}

/** The actors that players hold tokens for, and what each of them controls. */
export class Players {
  readonly #seats: ActorPart<z.output<typeof seatSchema>>;
  /** By avatar, since an actor that has changed its link no longer says whose it was. */
  readonly #seatedIn = new Map<Actor, Actor>();

  constructor(private readonly layers: AbilityLayers) {
    const { kernel, actors } = layers;
    this.#seats = new ActorPart(kernel, actors, 'player', seatSchema, () => ({
      avatar: null,
      confirmed: [],
    }));
    for (const actor of actors.all()) {
      const avatar = actors.get(this.#seats.get(actor)?.avatar ?? null);
      if (avatar && avatar !== actor) this.#seatedIn.set(avatar, actor);
    }
    actors.addAspect<ActorFields>({
      spawned: (actor) => this.#reviewAround(actor),
      updated: (actor, { playerState }) => playerState !== undefined && this.#reviewAround(actor),
    });
    actors.destroyed.listen((actor) => this.#reviewAround(actor));
  }

  admit(player: Actor): void {
    if (!this.#seats.get(player)) this.#seat(player, this.avatarOf(player));
  }

  /** The body that a player moves. For a player state that is its newest pawn, and for any other actor itself. */
  avatarOf(player: Actor): Actor | undefined {
    if (!this.#isA(player, 'PlayerState')) return player;
    const linked = this.layers.actors
      .linkedTo(player)
      .filter((actor) => actor !== player && actor.playerState === player.id);
    return (
      linked.findLast((actor) => this.#isA(actor, 'Pawn')) ??
      linked.findLast((actor) => !this.#isA(actor, 'Controller'))
    );
  }

  /** The actors whose players count as the owner of a system: those that use it, and the one that it is the avatar of. */
  ownersOf(owner: Actor): Actor[] {
    const { actors, systems } = this.layers;
    const users = actors.linkedTo(owner).filter((actor) => systems.ownerFor(actor) === owner);
    const state = actors.get(owner.playerState);
    return state && this.avatarOf(state) === owner ? [owner, ...users, state] : [owner, ...users];
  }

  /** Closes the events of a predicted activation, so that a client can take them as one. */
  confirm(player: Actor, predictionKey: PredictionKey): void {
    this.admit(player);
    const seat = this.#seats.edit(player);
    seat.confirmed = [...seat.confirmed, predictionKey].slice(-REMEMBERED_PREDICTIONS);
    this.layers.actors.emit('prediction.confirmed', player, { predictionKey });
  }

  describe(player: Actor): object {
    return {
      id: player.id,
      avatar: this.avatarOf(player)?.id ?? null,
      confirmedPredictions: this.#seats.get(player)?.confirmed ?? [],
    };
  }

  #reviewAround(actor: Actor): void {
    const earlier = this.#seatedIn.get(actor);
    this.#seatedIn.delete(actor);
    if (earlier) this.#review(earlier);
    const linked = this.layers.actors.get(actor.playerState);
    if (linked) this.#review(linked);
  }

  #review(player: Actor): void {
    const announced = this.#seats.get(player)?.avatar;
    if (announced === undefined || !this.layers.actors.isAlive(player)) return;
    const avatar = this.avatarOf(player);
    this.#seat(player, avatar);
    if ((avatar?.id ?? null) !== announced)
      this.layers.actors.emit('player.avatar-changed', player, { avatar: avatar?.id ?? null });
  }

  #seat(player: Actor, avatar: Actor | undefined): void {
    this.#seats.edit(player).avatar = avatar?.id ?? null;
    if (avatar && avatar !== player) this.#seatedIn.set(avatar, player);
  }

  #isA(actor: Actor, kind: string): boolean {
    return actorLineage(this.layers.kernel.content, actor.class).names.includes(kind);
  }
}
