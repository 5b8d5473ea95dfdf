import * as z from 'zod';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import type { Kernel } from '../kernel/kernel.js';
import { recordSchema } from '../kernel/records.js';
import { nameSchema } from '../kernel/schemas.js';
import { attributeSetOf, type AttributeRule } from './attribute-sets.js';

// In two steps, since V8 would give one literal the hidden class of the attributes, and then box each new value.
const attributeSchema = z
  .strictObject({ name: nameSchema, set: nameSchema })
  .extend({ base: z.number(), current: z.number() });

const attributesSchema = z.strictObject({
  /** A set stays until its last holder lets go. */
  sets: z.array(
    z.strictObject({
      name: nameSchema,
      owners: z.array(z.string()).readonly(),
      holders: z.array(z.string()).readonly(),
    }),
  ),
  values: z.array(attributeSchema),
});

/** The base and current value of each attribute in turn. They are a tenth of an actor's record. */
const valuesSchema = recordSchema.extend({ values: z.array(z.number()) });

export type Attribute = z.output<typeof attributeSchema>;
export type SystemAttributes = z.output<typeof attributesSchema>;

export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** An attribute, with the others that its rule ties it to. Good until its owner's `wiringRevision` rises or the definitions change. */
export interface Wiring {
  readonly owner: Actor;
  readonly attribute: Attribute;
  readonly rule: AttributeRule;
  readonly minSource: Attribute | undefined;
  readonly maxSource: Attribute | undefined;
  readonly bounded: readonly Attribute[];
  /** False only if it is known that no lasting effect modifies it. */
  readonly mayBeModified: boolean;
}

const NONE: readonly never[] = [];
const NO_RULE: AttributeRule = { initial: 0, hooks: [] };

/** Each system's attribute values, and the rules that they are under. */
export class AttributeStore {
  readonly part: ActorPart<SystemAttributes>;
  readonly #values: { touch(id: string): void };

  constructor(
    private readonly kernel: Kernel,
    actors: Actors,
  ) {
    this.part = new ActorPart(kernel, actors, 'attributes', attributesSchema, () => ({
      sets: [],
      values: [],
    }));
    this.#values = kernel.records.claimExcerpts('attributeValues', 'actors', valuesSchema, {
      make: (id) => this.#excerptOf(actors.get(id)),
      restore: (saved) => this.#restore(actors.get(saved.id), saved),
    });
  }

  /** Marks a system's values to be stored, without the rest of its actor. */
  touchValues(owner: Actor): void {
    this.#values.touch(owner.id);
  }

  /** For changing which sets and attributes a system has. */
  edit(owner: Actor): SystemAttributes {
    owner.wiringRevision += 1;
    return this.part.edit(owner);
  }

  all(owner: Actor): readonly Attribute[] {
    return this.part.get(owner)?.values ?? NONE;
  }

  /** By its declared spelling. A system has few attributes, so a scan beats a map in time and in memory. */
  find(owner: Actor | undefined, name: string): Attribute | undefined {
    if (owner) for (const attribute of this.all(owner)) if (attribute.name === name) return attribute;
    return undefined;
  }

  ruleOf({ set, name }: Attribute): AttributeRule {
    return attributeSetOf(this.kernel.content, set).rules.get(name) ?? NO_RULE;
  }

  wiringOf(owner: Actor, attribute: Attribute): Wiring {
    const rule = this.ruleOf(attribute);
    return {
      owner,
      attribute,
      rule,
      minSource: this.#sourceOf(owner, rule.min),
      maxSource: this.#sourceOf(owner, rule.max),
      bounded: this.boundedBy(owner, attribute.name),
      mayBeModified: true,
    };
  }

  boundsOf(owner: Actor, rule: AttributeRule): Bounds {
    return boundsIn({
      rule,
      minSource: this.#sourceOf(owner, rule.min),
      maxSource: this.#sourceOf(owner, rule.max),
    });
  }

  /** The attributes that `name` is a bound of. */
  boundedBy(owner: Actor, name: string): readonly Attribute[] {
    let found: Attribute[] | undefined;
    for (const set of this.part.get(owner)?.sets ?? NONE) {
      for (const other of attributeSetOf(this.kernel.content, set.name).bounded.get(name) ?? NONE) {
        const attribute = this.find(owner, other);
        if (attribute) (found ??= []).push(attribute);
      }
    }
    return found ?? NONE;
  }

  #excerptOf(owner: Actor | undefined): z.output<typeof valuesSchema> | undefined {
    if (!owner) return undefined;
    const values: number[] = [];
    for (const { base, current } of this.all(owner)) values.push(base, current);
    return { id: owner.id, serial: owner.serial, values };
  }

  #restore(owner: Actor | undefined, { serial, values }: z.output<typeof valuesSchema>): boolean {
    if (owner?.serial !== serial || values.length !== 2 * this.all(owner).length) return false;
    for (const [index, attribute] of this.all(owner).entries()) {
      attribute.base = values[2 * index] ?? 0;
      attribute.current = values[2 * index + 1] ?? 0;
    }
    return true;
  }

  #sourceOf(owner: Actor, bound: AttributeRule['min']): Attribute | undefined {
    return typeof bound === 'string' ? this.find(owner, bound) : undefined;
  }
}

/** A bound that names an attribute which the system lacks does not bind. */
export function boundsIn({
  rule: { min, max },
  minSource,
  maxSource,
}: Pick<Wiring, 'rule' | 'minSource' | 'maxSource'>): Bounds {
  return {
    min: (typeof min === 'string' ? minSource?.current : min) ?? -Infinity,
    max: (typeof max === 'string' ? maxSource?.current : max) ?? Infinity,
  };
}

/** Adding zero turns -0, which JSON cannot tell from 0, into 0. */
export function clamp(value: number, { min, max }: Bounds): number {
  return Math.max(min, Math.min(max, value)) + 0;
}
