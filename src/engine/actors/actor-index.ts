import { SetIndex } from '../kernel/set-index.js';
import { isZero } from '../spatial/transform.js';
import { LINKS, type Actor } from './actor.js';

/** The ways of finding actors without visiting them all. */
export class ActorIndex {
  readonly byClass = new SetIndex<string, Actor>();
  readonly bySource = new SetIndex<number, Actor>();
  /** By the id of the actor that they link to. */
  readonly byLink = new SetIndex<string, Actor>();
  readonly moving = new Set<Actor>();

  add(actor: Actor): void {
    this.byClass.add(actor.class, actor);
    if (actor.source !== null) this.bySource.add(actor.source, actor);
    this.addChangeable(actor);
  }

  delete(actor: Actor): void {
    this.byClass.delete(actor.class, actor);
    if (actor.source !== null) this.bySource.delete(actor.source, actor);
    this.deleteChangeable(actor);
  }

  /** Call `deleteChangeable` before an update and this after it. */
  addChangeable(actor: Actor): void {
    for (const link of LINKS) if (actor[link] !== null) this.byLink.add(actor[link], actor);
    if (!isZero(actor.velocity)) this.moving.add(actor);
  }

  deleteChangeable(actor: Actor): void {
    for (const link of LINKS) if (actor[link] !== null) this.byLink.delete(actor[link], actor);
    this.moving.delete(actor);
  }
}
