import * as z from 'zod';
import { actorLineage } from '../actors/actor-classes.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import type { Kernel } from '../kernel/kernel.js';

const RECEIVER_ADDED = 'ReceiverAdded';
export const RECEIVER_REMOVED = 'ReceiverRemoved';
const GAME_ACTOR_READY = 'GameActorReady';

export const receiverFields = {
  receiver: z
    .boolean()
    .optional()
    .describe('Whether requests and handlers reach it. Inherited, and true by default.'),
};

export const readyFields = {
  ready: z.boolean().optional().describe('False leaves sending GameActorReady to the caller.'),
};

interface ReceiverFields {
  readonly receiver?: boolean | undefined;
  readonly ready?: boolean | undefined;
}

/** Follows receivers. Each step reaches every follower before the next step does. */
export interface ReceiverFollower {
  joined?(actor: Actor): void;
  left?(actor: Actor): void;
  heard(actor: Actor, event: string): void;
}

/** Which actors can be extended, and the extension events that are sent to them. */
export class Receivers {
  readonly #followers: ReceiverFollower[] = [];
  /** Most actors are receivers, so only the others carry a mark. */
  readonly #deaf: ActorPart<true>;

  constructor(
    private readonly kernel: Kernel,
    private readonly actors: Actors,
  ) {
    this.#deaf = new ActorPart(kernel, actors, 'notReceiver', z.literal(true), () => true);
    actors.addAspect<ReceiverFields>({
      spawned: (actor, { receiver }) => {
        if (!(receiver ?? this.#isReceiverByClass(actor))) this.#deaf.edit(actor);
      },
      began: (actor, { ready }) => {
        if (!this.has(actor)) return;
        this.#join(actor);
        if (ready !== false) this.send(actor, GAME_ACTOR_READY);
      },
      updated: (actor, { receiver }) => {
        if (receiver !== undefined) this.set(actor, receiver);
      },
      destroying: (actor) => {
        if (this.has(actor)) this.#leave(actor);
      },
      describe: (actor) => ({ receiver: this.has(actor) }),
    });
  }

  follow(follower: ReceiverFollower): void {
    this.#followers.push(follower);
  }

  has(actor: Actor): boolean {
    return this.#deaf.get(actor) === undefined;
  }

  /** Subclasses count. */
  ofClass(className: string): Actor[] {
    return this.actors.ofClass(className).filter((actor) => this.has(actor));
  }

  set(actor: Actor, isReceiver: boolean): void {
    if (this.has(actor) === isReceiver) return;
    if (isReceiver) this.#deaf.clear(actor);
    else this.#deaf.edit(actor);
    this.actors.emit('actor.updated', actor, { receiver: isReceiver });
    if (isReceiver) this.#join(actor);
    else this.#leave(actor);
  }

  /** One sent to an actor that is no receiver reaches nobody. */
  send(actor: Actor, event: string): void {
    if (this.has(actor)) for (const follower of this.#followers) follower.heard(actor, event);
  }

  #join(actor: Actor): void {
    for (const follower of this.#followers) follower.joined?.(actor);
    this.send(actor, RECEIVER_ADDED);
  }

  #leave(actor: Actor): void {
    for (const follower of this.#followers) follower.left?.(actor);
    for (const follower of this.#followers) follower.heard(actor, RECEIVER_REMOVED);
  }

  #isReceiverByClass(actor: Actor): boolean {
    const { definitions } = actorLineage<ReceiverFields>(this.kernel.content, actor.class);
    return definitions.findLast(({ receiver }) => receiver !== undefined)?.receiver ?? true;
  }
}
