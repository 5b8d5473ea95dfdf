import { bySerial } from '../kernel/records.js';
import { SetIndex } from '../kernel/set-index.js';
import { isZero } from '../spatial/transform.js';
import { LINKS, type Actor } from './actor.js';

/** The ways of finding actors without visiting them all. */
export class ActorIndex {
  readonly byClass = new SetIndex<string, Actor>();
  readonly bySource = new SetIndex<number, Actor>();
  /** By the id of the actor that they link to. */
  readonly byLink = new SetIndex<string, Actor>();
  readonly #moving = new Set<Actor>();
  /** Kept until an actor sets off or stops. */
  #movingInOrder: readonly Actor[] | undefined;

  /** Oldest first. */
  get moving(): readonly Actor[] {
    return (this.#movingInOrder ??= [...this.#moving].sort(bySerial));
  }

  get movingCount(): number {
    return this.#moving.size;
  }

  add(actor: Actor): void {
    this.byClass.add(actor.class, actor);
    if (actor.source !== null) this.bySource.add(actor.source, actor);
    this.refresh(actor);
  }

  delete(actor: Actor): void {
    this.byClass.delete(actor.class, actor);
    if (actor.source !== null) this.bySource.delete(actor.source, actor);
    this.deleteLinks(actor);
    this.#setMoving(actor, false);
  }

  /** Call `deleteLinks` before an update and this after it. */
  refresh(actor: Actor): void {
    for (const link of LINKS) if (actor[link] !== null) this.byLink.add(actor[link], actor);
    this.#setMoving(actor, !isZero(actor.velocity));
  }

  deleteLinks(actor: Actor): void {
    for (const link of LINKS) if (actor[link] !== null) this.byLink.delete(actor[link], actor);
  }

  #setMoving(actor: Actor, isMoving: boolean): void {
    if (isMoving === this.#moving.has(actor)) return;
    if (isMoving) this.#moving.add(actor);
    else this.#moving.delete(actor);
    this.#movingInOrder = undefined;
  }
}
