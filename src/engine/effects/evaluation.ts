import { follow } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import type { Cause } from '../attributes/attributes.js';
import type { FormulaScope, Party } from '../formulas/formula-scope.js';
import { nextRandom, type RandomState } from '../kernel/random.js';
import { hasTag } from '../tags/tag-query.js';
import type { ActiveEffect, EffectSpec } from './effect-spec.js';

export interface AttributeValues {
  readonly base: number;
  readonly current: number;
}

const ZEROS: AttributeValues = { base: 0, current: 0 };

/** One effect between its source and its target, as magnitudes and formulas see it. */
export class Evaluation implements FormulaScope {
  readonly source: Actor | undefined;
  /** The first set-by-caller value that was asked for and not given. */
  missingTag: string | undefined;
  /** An ability's, while one of its steps is evaluated. */
  variables: Readonly<Record<string, number>> | undefined;
  readonly #sourceOwner: Actor | undefined;
  #random: RandomState;

  /** `target` is the owner of a system, or an actor that has none. */
  constructor(
    readonly layers: AttributeLayers,
    readonly spec: EffectSpec & Partial<Pick<ActiveEffect, 'remembered'>>,
    readonly target: Actor,
  ) {
    this.source = follow(layers.actors, spec.source);
    this.#sourceOwner = spec.sourceOwner ? follow(layers.actors, spec.sourceOwner) : this.source;
    this.#random = layers.kernel.header.random;
  }

  get level(): number {
    return this.spec.level;
  }

  get stacks(): number {
    return this.spec.stacks;
  }

  get cause(): Cause {
    return { effect: this.spec.effect, source: this.source };
  }

  /** For a question that must change nothing: it draws from a copy of the world's generator. */
  asRehearsal(): this {
    this.#random = [...this.#random];
    return this;
  }

  actorOf(party: Party): Actor | undefined {
    return party === 'target' ? this.target : this.#sourceOwner;
  }

  valuesOf(party: Party, name: string): AttributeValues {
    const actor = this.actorOf(party);
    const values = actor
      ? this.layers.attributes.store.find(actor, name)
      : this.spec.remembered?.find((each) => each.name === name);
    return values ?? ZEROS;
  }

  tagsOf(party: Party): readonly string[] {
    const own = this.layers.tags.seenOn(this.actorOf(party));
    return party === 'source' && this.spec.context?.tags ? own.concat(this.spec.context.tags) : own;
  }

  attribute(party: Party, name: string): number {
    return this.valuesOf(party, name).current;
  }

  hasTag(party: Party, tag: string): boolean {
    return hasTag(this.tagsOf(party), tag);
  }

  setByCaller(tag: string, fallback?: number): number {
    const value = ownNumber(this.spec.setByCaller, tag) ?? fallback;
    if (value === undefined) this.missingTag ??= tag;
    return value ?? 0;
  }

  variable(name: string): number {
    return ownNumber(this.variables, name) ?? 0;
  }

  random(): number {
    return nextRandom(this.#random);
  }
}

function ownNumber(
  values: Readonly<Record<string, number>> | null | undefined,
  key: string,
): number | undefined {
  return values && Object.hasOwn(values, key) ? values[key] : undefined;
}
