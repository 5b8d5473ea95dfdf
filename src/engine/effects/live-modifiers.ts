import type { Actor } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import type { Attribute } from '../attributes/attribute-store.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { foldName } from '../kernel/names.js';
import { SetIndex } from '../kernel/set-index.js';
import type { ActiveEffect, CapturedModifier } from './effect-spec.js';
import { stackedValue, type EffectStore } from './effect-store.js';
import { Evaluation } from './evaluation.js';
import { evaluate, followedBy } from './magnitude.js';

/** Keeps lasting effects in step with the attributes that they read, and remembers a source's for when it has gone. */
export class LiveModifiers {
  /** By the serial of the system's owner. */
  readonly #readers = new SetIndex<number, ActiveEffect>();
  /** A modifier does not react to a change that it caused itself, which is what ends a cycle. */
  readonly #updating = new Set<CapturedModifier>();

  constructor(
    private readonly layers: AttributeLayers,
    private readonly store: EffectStore,
  ) {
    for (const active of store.all()) this.#index(active);
    layers.attributes.changed.listen(({ owner, attribute }) => {
      if (!this.#readers.has(owner.serial)) return;
      for (const active of this.#readers.get(owner.serial)) this.#react(active, owner, attribute);
    });
    layers.kernel.definitions.withdrawn.listen(() => this.#forgetWithdrawn());
  }

  track(owner: Actor, active: ActiveEffect): void {
    const { sourceAttributes } = this.store.definitionOf(active);
    this.#index(active);
    if (sourceAttributes.length === 0) return;
    const source = new Evaluation(this.layers, active, owner).actorOf('source');
    // A source that has gone leaves what was remembered of it.
    if (!source) return;
    active.remembered = this.layers.attributes.store
      .all(source)
      .filter(({ name }) => sourceAttributes === 'all' || sourceAttributes.includes(name))
      .map(({ name, base, current }) => ({ name, base, current }));
  }

  untrack(owner: Actor, active: ActiveEffect): void {
    for (const serial of [sourceSerialOf(active), owner.serial]) this.#readers.delete(serial, active);
  }

  /** Works one modifier out again. One that would not be finite keeps its last value. */
  reevaluate(owner: Actor, active: ActiveEffect, modifier: CapturedModifier): void {
    const defined = this.store.definitionOf(active).modifiers[modifier.index];
    if (defined?.attribute !== modifier.attribute) return;
    const evaluation = new Evaluation(this.layers, active, owner);
    const magnitude = evaluate(defined.magnitude, evaluation) + 0;
    if (
      magnitude === modifier.magnitude ||
      !Number.isFinite(stackedValue({ ...modifier, magnitude }, active))
    )
      return;
    modifier.magnitude = magnitude;
    this.layers.actors.touch(owner);
    this.#updating.add(modifier);
    try {
      this.layers.attributes.refresh(
        owner,
        this.layers.attributes.store.find(owner, modifier.attribute),
        evaluation.cause,
      );
    } finally {
      this.#updating.delete(modifier);
    }
  }

  /** A feature's attributes go with it, even from what is remembered of a source. */
  #forgetWithdrawn(): void {
    const { content, definitions } = this.layers.kernel;
    const usable = new Set<string>();
    for (const { name, owner } of content.declarationsOf(ATTRIBUTES))
      if (definitions.isUsable(owner)) usable.add(foldName(name));
    for (const active of this.store.all()) {
      const kept = active.remembered?.filter(({ name }) => usable.has(foldName(name)));
      const owner = this.layers.actors.get(active.target);
      if (!owner || !kept || kept.length === active.remembered?.length) continue;
      active.remembered = kept;
      this.layers.actors.touch(owner);
    }
  }

  #index(active: ActiveEffect): void {
    const { sourceAttributes, modifiers } = this.store.definitionOf(active);
    const owner = this.layers.actors.get(active.target);
    if (sourceAttributes.length > 0) this.#readers.add(sourceSerialOf(active), active);
    if (
      owner &&
      active.periodUs === null &&
      modifiers.some(({ magnitude }) => followedBy(magnitude)?.from === 'Target')
    ) {
      this.#readers.add(owner.serial, active);
    }
  }

  #react(active: ActiveEffect, changed: Actor, { name, base, current }: Attribute): void {
    const owner = this.store.ownerOf(active);
    if (!owner) return;
    const { modifiers, sourceAttributes } = this.store.definitionOf(active);
    const isSource = sourceSerialOf(active) === changed.serial;
    if (isSource && (sourceAttributes === 'all' || sourceAttributes.includes(name))) {
      active.remembered = [
        ...(active.remembered ?? []).filter((each) => each.name !== name),
        { name, base, current },
      ];
      this.layers.actors.touch(owner);
    }
    if (active.periodUs !== null) return;
    for (const modifier of active.modifiers) {
      const followed = followedBy(modifiers[modifier.index]?.magnitude);
      const isAffected =
        followed?.attribute === name && (followed.from === 'Source' ? isSource : changed === owner);
      if (!isAffected || this.#updating.has(modifier)) continue;
      this.layers.kernel.work.follow(
        active.effect,
        () => this.store.ownerOf(active) && this.reevaluate(owner, active, modifier),
      );
    }
  }
}

export function sourceSerialOf({
  source,
  sourceOwner,
}: Pick<ActiveEffect, 'source' | 'sourceOwner'>): number {
  return (sourceOwner ?? source).serial;
}
