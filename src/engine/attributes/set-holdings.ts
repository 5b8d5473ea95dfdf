import * as z from 'zod';
import type { Actor, ActorFields } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { quote } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { NameMap } from '../kernel/name-map.js';
import { refuse, type Refused } from '../kernel/result.js';
import { namedRecord } from '../kernel/schemas.js';
import { ATTRIBUTE_SETS, attributeSetOf } from './attribute-sets.js';
import { clamp, type Attribute } from './attribute-store.js';
import { NO_CAUSE, type Attributes } from './attributes.js';
import type { Systems } from './systems.js';

// Enough for a maximum that has a maximum of its own.
const CLAMPING_PASSES = 4;

export const attributeFields = {
  attributes: namedRecord(z.number())
    .optional()
    .describe('Base values, in the system that the actor has or uses.'),
};

type Fields = ActorFields & { readonly attributes?: Readonly<Record<string, number>> | undefined };

/** Which attribute sets each system has and for whom, and the values that a spawn starts them with. */
export class SetHoldings {
  /** Each says which sets an actor of a class is about to be given. */
  readonly forecasts: ((className: string) => readonly string[])[] = [];
  /** Of the spawn that is under way. */
  #starting: { readonly actor: Actor; readonly values: NameMap<number> } | undefined;

  constructor(
    private readonly kernel: Kernel,
    private readonly actors: Actors,
    private readonly systems: Systems,
    private readonly attributes: Attributes,
  ) {
    const { part } = attributes.store;
    actors.addAspect<Fields>({
      check: (fields, className, actor) => fields.attributes && this.#checkValues(fields, className, actor),
      spawned: (actor, fields) =>
        void (this.#starting = fields.attributes && {
          actor,
          values: new NameMap(Object.entries(fields.attributes)),
        }),
      began: (actor) => {
        this.#setValues(actor, this.#starting?.values ?? []);
        this.#starting = undefined;
      },
      updated: (actor, fields) =>
        fields.attributes && this.#setValues(actor, Object.entries(fields.attributes)),
    });
    systems.onRemoval((owner) => part.clear(owner));
    kernel.resumed.listen(() => {
      for (const owner of actors.all()) {
        this.#fill(owner);
        // Today's bounds may not be those that the values were stored under.
        for (const attribute of attributes.store.all(owner)) attributes.refresh(owner, attribute, NO_CAUSE);
      }
    });
    kernel.definitions.withdrawn.listen((isWithdrawn) => {
      for (const owner of actors.all())
        for (const set of part.get(owner)?.sets ?? [])
          if (isWithdrawn(set.owners)) this.#remove(owner, set.name);
    });
    kernel.definitions.addAuditor(() =>
      [...actors.all()]
        .flatMap((owner) => part.get(owner)?.sets ?? [])
        .map(({ name, owners }) => ({ section: ATTRIBUTE_SETS, name, owners })),
    );
  }

  /** Sets that are given together are filled together, so that one may bound another. */
  hold(owner: Actor, sets: readonly string[], holder: string): void {
    if (sets.length === 0) return;
    const held = this.attributes.store.edit(owner);
    for (const name of sets) {
      const present = held.sets.find((set) => set.name === name);
      if (present && !present.holders.includes(holder)) present.holders = present.holders.concat(holder);
      if (!present)
        held.sets = held.sets.concat({
          name,
          owners: this.kernel.content.ownersOf(ATTRIBUTE_SETS, name),
          holders: [holder],
        });
    }
    this.#fill(owner);
  }

  release(owner: Actor, holder: string): void {
    for (const set of this.attributes.store.part.get(owner)?.sets.toReversed() ?? []) {
      if (!set.holders.includes(holder)) continue;
      set.holders = set.holders.filter((each) => each !== holder);
      this.actors.touch(owner);
      if (set.holders.length === 0) this.#remove(owner, set.name);
    }
  }

  /** Adds the attributes that the system's sets have and that it lacks. Of two sets with one attribute, the first rules it. */
  #fill(owner: Actor): void {
    const { store } = this.attributes;
    const starting =
      this.systems.ownerFor(this.#starting?.actor) === owner ? this.#starting?.values : undefined;
    const added: Attribute[] = [];
    for (const { name: set } of store.part.get(owner)?.sets ?? []) {
      for (const [name, { initial, meta }] of attributeSetOf(this.kernel.content, set).rules) {
        if (store.find(owner, name) || added.some((each) => each.name === name)) continue;
        const base = meta ? 0 : (starting?.get(name) ?? initial);
        starting?.delete(name);
        added.push({ name, set, base, current: base });
      }
    }
    if (added.length === 0) return;
    const held = store.edit(owner);
    held.values = held.values.concat(added);
    for (let pass = 0; pass < CLAMPING_PASSES; pass += 1) {
      for (const attribute of added)
        attribute.current = attribute.base = clamp(
          attribute.base,
          store.boundsOf(owner, store.ruleOf(attribute)),
        );
    }
    const values = Object.fromEntries(added.map(({ name, base, current }) => [name, { base, current }]));
    this.actors.emit('attributes.added', owner, { attributes: values });
    // Modifiers may have been waiting for them, and they may bound attributes that were already here.
    for (const attribute of held.values) this.attributes.refresh(owner, attribute, NO_CAUSE);
    for (const attribute of added)
      this.attributes.changed.emit({ owner, attribute, previous: attribute.current });
  }

  #remove(owner: Actor, name: string): void {
    const held = this.attributes.store.edit(owner);
    held.sets = held.sets.filter((set) => set.name !== name);
    const heirOf = (attribute: Attribute): string | undefined =>
      held.sets.find((set) => attributeSetOf(this.kernel.content, set.name).rules.has(attribute.name))?.name;
    for (const attribute of held.values)
      if (attribute.set === name) attribute.set = heirOf(attribute) ?? name;
    const removed = held.values.filter(({ set }) => set === name);
    held.values = held.values.filter(({ set }) => set !== name);
    if (held.sets.length === 0) this.attributes.store.part.clear(owner);
    if (removed.length > 0)
      this.actors.emit('attributes.removed', owner, {
        attributes: removed.map((attribute) => attribute.name),
      });
    for (const attribute of held.values) this.attributes.refresh(owner, attribute, NO_CAUSE);
  }

  /** Bounds go first, so that a value and its maximum can be raised together. */
  #setValues(actor: Actor, values: Iterable<[string, number]>): void {
    const owner = this.systems.ownerFor(actor);
    if (!owner) return;
    const { store } = this.attributes;
    const changes = Array.from(values).flatMap(([name, value]) => {
      const attribute = store.find(owner, this.kernel.content.declaredName(ATTRIBUTES, name) ?? name);
      return attribute ? [{ attribute, value, bounds: store.boundedBy(owner, attribute.name).length }] : [];
    });
    for (const { attribute, value } of changes.sort((a, b) => b.bounds - a.bounds))
      this.attributes.setBase(owner, attribute, value, NO_CAUSE);
  }

  #checkValues(
    { attributes = {}, playerState }: Fields,
    className: string,
    actor: Actor | undefined,
  ): Refused | undefined {
    const linked = this.actors.get(playerState === undefined ? (actor?.playerState ?? null) : playerState);
    const owner = actor && this.systems.isOwner(actor) ? actor : linked;
    const coming = actor ? [] : this.forecasts.flatMap((forecast) => forecast(className));
    for (const written of Object.keys(attributes)) {
      const name = this.kernel.definitions.find(ATTRIBUTES, written);
      if (!name.ok) return name;
      if (
        this.attributes.store.find(owner, name.value) ||
        coming.some((set) => attributeSetOf(this.kernel.content, set).rules.has(name.value))
      )
        continue;
      return refuse(
        'unknown_reference',
        `An actor of the class ${className} has no attribute ${quote(name.value)} here.`,
      );
    }
    return undefined;
  }
}
