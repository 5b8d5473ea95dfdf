import * as z from 'zod';
import { ActorPart } from '../actors/actor-part.js';
import { follow } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { scaleByStacks, type Modifier } from '../attributes/operations.js';
import { InvalidRecords } from '../kernel/records.js';
import { toSeconds } from '../kernel/time.js';
import { effectOf, EFFECTS, type Effect } from './effect-definition.js';
import { activeEffectSchema, type ActiveEffect, type CapturedModifier } from './effect-spec.js';

const NONE: readonly never[] = [];
const MOST_FETCHED = 32;

/** The lasting effects on each system. A system's list is replaced and never changed, so it is safe to walk. */
export class EffectStore {
  /** Of what `fetchAhead` last read. It means nothing, but keeps the compiler from skipping the reads. */
  fetchedSum = 0;
  readonly #part: ActorPart<readonly ActiveEffect[]>;

  constructor(private readonly layers: AttributeLayers) {
    const { kernel, actors, systems, attributes } = layers;
    this.#part = new ActorPart<readonly ActiveEffect[]>(
      kernel,
      actors,
      'effects',
      z.array(activeEffectSchema),
      () => NONE,
    );
    for (const owner of actors.all()) {
      if (this.on(owner).every(({ target }) => target === owner.id && systems.isOwner(owner))) continue;
      throw new InvalidRecords([
        { path: ['actors', owner.id, 'parts', 'effects'], message: 'An effect is not on its own target.' },
      ]);
    }
    attributes.modifiersOn = (owner, attribute) => this.modifiersAmong(this.on(owner), attribute);
    kernel.definitions.addAuditor(() =>
      this.all().map(({ effect, owners }) => ({ section: EFFECTS, name: effect, owners })),
    );
    systems.addDescriber((owner) => ({
      effects: this.on(owner).map((active) => this.describe(active)),
      cues: runningCuesOf(this.on(owner)),
    }));
  }

  /** Oldest first. */
  on(owner: Actor): readonly ActiveEffect[] {
    return this.#part.get(owner) ?? NONE;
  }

  /**
   * Reads what applying an effect will. In a large world each of those reads is a wait for memory, and here,
   * one depth at a time, the waits overlap.
   */
  fetchAhead(owner: Actor): void {
    const effects = this.on(owner);
    const values = this.layers.attributes.store.all(owner);
    let sum = effects.length + values.length + (owner.ownedTags?.[0]?.length ?? 0);
    if (effects.length + values.length > MOST_FETCHED) return;
    for (const { serial, periodUs } of effects) sum += serial + (periodUs ?? 0);
    for (const { base, current } of values) sum += base + current;
    for (const { modifiers } of effects) sum += modifiers[0]?.magnitude ?? 0;
    this.fetchedSum = sum;
  }

  all(): ActiveEffect[] {
    return [...this.layers.actors.all()].flatMap((owner) => this.on(owner));
  }

  /** Undefined once the effect has been removed. */
  ownerOf(active: ActiveEffect): Actor | undefined {
    const owner = this.layers.actors.get(active.target);
    return owner && this.on(owner).includes(active) ? owner : undefined;
  }

  definitionOf({ effect }: { readonly effect: string }): Effect {
    return effectOf(this.layers.kernel.content, effect);
  }

  add(owner: Actor, active: ActiveEffect): void {
    const others = this.on(owner);
    if (others.some((other) => other.periodUs !== null && shareAnAttribute(other, active)))
      owner.wiringRevision += 1;
    this.#part.set(owner, others.concat(active));
  }

  delete(owner: Actor, active: ActiveEffect): void {
    const all = this.on(owner);
    const index = all.indexOf(active);
    // Not `filter`, whose list has room to grow that the system would carry about.
    const rest = index < 0 ? all : all.toSpliced(index, 1);
    if (rest.length > 0) this.#part.set(owner, rest);
    else this.#part.clear(owner);
  }

  /** After an effect has taken new modifiers or a new source. */
  noteAmended(owner: Actor): void {
    owner.wiringRevision += 1;
    this.layers.actors.touch(owner);
  }

  /** Inhibited effects count, since they may come back at any time. */
  mayModify(owner: Actor, attribute: string): boolean {
    return this.on(owner).some(
      ({ periodUs, modifiers }) =>
        periodUs === null && modifiers.some((each) => each.attribute === attribute),
    );
  }

  /** A periodic effect changes base values, and so has none. */
  modifiersAmong(effects: readonly ActiveEffect[], attribute: string): readonly Modifier[] {
    let found: Modifier[] | undefined;
    for (const active of effects) {
      if (active.isInhibited || active.periodUs !== null) continue;
      for (const modifier of active.modifiers) {
        if (modifier.attribute === attribute)
          (found ??= []).push({
            op: modifier.op,
            channel: modifier.channel,
            value: stackedValue(modifier, active),
          });
      }
    }
    return found ?? NONE;
  }

  /** In seconds, or null when it is infinite. */
  remainingOf({ expiry }: ActiveEffect): number | null {
    return expiry && toSeconds(expiry.atUs - this.layers.kernel.clock.nowUs);
  }

  describe(active: ActiveEffect): object {
    const { id: handle, effect, level, stacks, tags, isInhibited: inhibited } = active;
    const source = follow(this.layers.actors, active.source)?.id ?? null;
    return { handle, effect, source, level, stacks, remaining: this.remainingOf(active), inhibited, tags };
  }
}

function shareAnAttribute(first: ActiveEffect, second: ActiveEffect): boolean {
  return first.modifiers.some(({ attribute }) =>
    second.modifiers.some((each) => each.attribute === attribute),
  );
}

function runningCuesOf(effects: readonly ActiveEffect[]): string[] {
  const running: string[] = [];
  for (const { isInhibited, cues } of effects)
    for (const cue of cues) if (!isInhibited && !running.includes(cue)) running.push(cue);
  return running;
}

export function stackedValue(
  { op, magnitude }: CapturedModifier,
  { stacks, countsStacks }: Pick<ActiveEffect, 'stacks' | 'countsStacks'>,
): number {
  return scaleByStacks(op, magnitude, countsStacks ? stacks : 1);
}
