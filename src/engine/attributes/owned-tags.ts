import type { Actor, ActorFields } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import { Emitter } from '../kernel/emitter.js';
import { compareText } from '../kernel/names.js';
import { byName } from '../kernel/plain-data.js';
import type { Systems } from './systems.js';

export interface TagChange {
  readonly owner: Actor;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

const NONE: readonly string[] = [];

/**
 * The tags that each system holds: the loose ones of its owner and avatar, and those that effects and
 * abilities grant. This is an index over their records, and is not stored.
 */
export class OwnedTags {
  /** A tag came or went. A count that only rose or fell is no such change. */
  readonly changed = new Emitter<TagChange>();
  readonly #loose = new Map<Actor, readonly string[]>();
  /** The system that each avatar's loose tags were last counted in. */
  readonly #lentTo = new Map<Actor, Actor>();

  constructor(
    private readonly actors: Actors,
    private readonly systems: Systems,
  ) {
    for (const actor of actors.all()) {
      this.#noteLending(actor);
      if (systems.isOwner(actor)) this.restore(actor, this.#countLoose(actor).added);
    }
    actors.addAspect<ActorFields>({
      spawned: (actor) => this.#recount(actor),
      updated: (actor, { tags, playerState }) => (tags || playerState !== undefined) && this.#recount(actor),
    });
    actors.destroyed.listen((actor) => this.#recount(actor));
    systems.created.listen((owner) =>
      [owner, ...actors.linkedTo(owner)].forEach((actor) => this.#recount(actor)),
    );
    systems.onRemoval((owner) => {
      owner.ownedTags = undefined;
      this.#loose.delete(owner);
    });
    // With no system of its own any more, it may be an avatar of its player state's.
    systems.removed.listen((actor) => this.#recount(actor));
    systems.addDescriber((owner) => {
      const held = this.of(owner);
      return {
        tags: byName(
          held.length > 1 ? held.toSorted(compareText) : held,
          (tag) => tag,
          (tag) => countOf(held, tag),
        ),
      };
    });
  }

  /** A list is replaced, never changed. */
  of(owner: Actor): readonly string[] {
    return owner.ownedTags ?? NONE;
  }

  /** Those of the system that an actor uses, or else its loose ones. */
  seenOn(actor: Actor | undefined): readonly string[] {
    const owner = this.systems.ownerFor(actor);
    return owner ? this.of(owner) : (actor?.tags ?? NONE);
  }

  setLoose(owner: Actor, tag: string, isHeld: boolean): void {
    if (isHeld && !owner.tags.includes(tag)) this.actors.update(owner, { tags: [...owner.tags, tag] });
    if (isHeld) return;
    for (const actor of this.#lendersTo(owner)) {
      if (actor.tags.includes(tag))
        this.actors.update(actor, { tags: actor.tags.filter((each) => each !== tag) });
    }
  }

  /** Counts tags that a loaded record grants, and tells nobody. */
  restore(owner: Actor, tags: readonly string[]): void {
    if (tags.length > 0) owner.ownedTags = this.of(owner).concat(tags);
  }

  change(owner: Actor, added: readonly string[], removed: readonly string[]): void {
    if (added.length + removed.length === 0 || !this.systems.isOwner(owner)) return;
    const before = this.of(owner);
    const after = before.concat(added);
    for (const tag of removed) if (after.includes(tag)) after.splice(after.indexOf(tag), 1);
    owner.ownedTags = after.length > 0 ? after : undefined;

    let hasComeOrGone = false;
    const touched = removed.concat(added);
    for (const tag of touched.length > 1 ? new Set(touched) : touched) {
      const count = countOf(after, tag);
      this.actors.emit('tag.changed', owner, { tag, count });
      hasComeOrGone ||= count === 0 || !before.includes(tag);
    }
    if (hasComeOrGone) this.changed.emit({ owner, before, after });
  }

  #recount(actor: Actor): void {
    const earlier = this.#lentTo.get(actor);
    if (!earlier && actor.tags.length === 0 && !this.#loose.has(actor)) return;
    this.#noteLending(actor);
    for (const owner of new Set([earlier, this.#lentTo.get(actor), actor])) {
      if (!owner || !this.systems.isOwner(owner)) continue;
      const { added, removed } = this.#countLoose(owner);
      this.change(owner, added, removed);
    }
  }

  #noteLending(actor: Actor): void {
    const owner =
      this.actors.isAlive(actor) && actor.tags.length > 0 ? this.systems.ownerFor(actor) : undefined;
    if (owner && owner !== actor) this.#lentTo.set(actor, owner);
    else this.#lentTo.delete(actor);
  }

  #lendersTo(owner: Actor): Actor[] {
    return [
      owner,
      ...this.actors
        .linkedTo(owner)
        .filter((actor) => actor !== owner && this.systems.ownerFor(actor) === owner),
    ];
  }

  #countLoose(owner: Actor): { added: string[]; removed: string[] } {
    const before = this.#loose.get(owner) ?? NONE;
    const now = [...new Set(this.#lendersTo(owner).flatMap(({ tags }) => tags))];
    if (now.length > 0) this.#loose.set(owner, now);
    else this.#loose.delete(owner);
    return {
      added: now.filter((tag) => !before.includes(tag)),
      removed: before.filter((tag) => !now.includes(tag)).sort(compareText),
    };
  }
}

function countOf(held: readonly string[], tag: string): number {
  return held.reduce((count, each) => count + Number(each === tag), 0);
}
