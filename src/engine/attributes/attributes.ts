import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import { Emitter } from '../kernel/emitter.js';
import type { Kernel } from '../kernel/kernel.js';
import { byName } from '../kernel/plain-data.js';
import { runScript, type WorldReader } from '../kernel/script-world.js';
import type { AttributeContext } from './attribute-hook.js';
import type { AttributeRule } from './attribute-sets.js';
import { AttributeStore, boundsIn, clamp, type Attribute, type Wiring } from './attribute-store.js';
import { aggregate, type Modifier } from './operations.js';
import type { Systems } from './systems.js';

// Bounds and meta attributes can form a circle. It is followed this far.
const LONGEST_CHAIN = 16;

/** What moved an attribute. */
export interface Cause {
  readonly effect?: string | undefined;
  readonly source?: Actor | undefined;
}

export interface AttributeChange {
  readonly owner: Actor;
  readonly attribute: Attribute;
  readonly previous: number;
}

export const NO_CAUSE: Cause = {};

/** Keeps each attribute's base and current value right, and says when they move. */
export class Attributes {
  readonly store: AttributeStore;
  readonly changed = new Emitter<AttributeChange>();
  /** Set by the layer that has modifiers. Oldest first. */
  modifiersOn: (owner: Actor, attribute: string) => readonly Modifier[] = () => [];

  constructor(
    private readonly kernel: Kernel,
    private readonly actors: Actors,
    private readonly systems: Systems,
  ) {
    this.store = new AttributeStore(kernel, actors);
    systems.addDescriber((owner) => ({
      attributes: byName(
        this.store.all(owner),
        ({ name }) => name,
        ({ base, current }) => ({ base, current }),
      ),
    }));
  }

  /** `value` must be finite. What is put into a meta attribute is spent at once. */
  setBase(owner: Actor, attribute: Attribute, value: number, cause: Cause, depth = 0): void {
    this.setWired(this.store.wiringOf(owner, attribute), value, cause, depth);
  }

  /** The same, for a caller that has kept the wiring. */
  setWired(wiring: Wiring, value: number, cause: Cause, depth = 0): void {
    const { owner, rule } = wiring;
    const base = rule.hooks.length > 0 ? this.#hookedBase(wiring, value, cause) : value;
    if (rule.meta) this.#spend(owner, rule.meta, clamp(base, boundsIn(wiring)), cause, depth);
    else this.#settle(wiring, base, cause, 0);
  }

  /** After its modifiers have changed. */
  refresh(owner: Actor, attribute: Attribute | undefined, cause: Cause): void {
    if (attribute) this.#settle(this.store.wiringOf(owner, attribute), attribute.base, cause, 0);
  }

  /** The current value that this base would give, before bounds. */
  unclamped(owner: Actor, name: string, base: number): number {
    return aggregate(base, this.modifiersOn(owner, name));
  }

  /** Whether this base would give a finite current value. */
  staysFinite(owner: Actor, name: string, base: number): boolean {
    if (Number.isFinite(this.unclamped(owner, name, base))) return true;
    const attribute = this.store.find(owner, name);
    if (!attribute) return true;
    const bounds = this.store.boundsOf(owner, this.store.ruleOf(attribute));
    return Number.isFinite(clamp(this.unclamped(owner, name, clamp(base, bounds)), bounds));
  }

  #hookedBase({ owner, attribute, rule }: Wiring, value: number, cause: Cause): number {
    let base = value;
    for (const { type, params } of rule.hooks) {
      const context = contextOf(
        this.kernel.scripts.reader,
        { owner, attribute, previous: attribute.base },
        base,
        cause,
      );
      const hooked = type.beforeBaseChange?.(params, context) ?? base;
      if (Number.isFinite(hooked)) base = hooked;
    }
    return base;
  }

  #spend(
    owner: Actor,
    meta: NonNullable<AttributeRule['meta']>,
    amount: number,
    cause: Cause,
    depth: number,
  ): void {
    const [names, sign] = 'addTo' in meta ? [meta.addTo, 1] : [meta.subtractFrom, -1];
    let left = amount;
    for (const name of names) {
      const attribute = this.store.find(owner, name);
      if (!attribute || left <= 0 || depth >= LONGEST_CHAIN) continue;
      const { base } = attribute;
      const wanted = base + sign * left;
      const reached = clamp(wanted, this.store.boundsOf(owner, this.store.ruleOf(attribute)));
      if (!Number.isFinite(reached)) continue;
      left = reached === wanted ? 0 : left - Math.abs(reached - base);
      this.setBase(owner, attribute, reached, cause, depth + 1);
    }
  }

  #settle(wiring: Wiring, wantedBase: number, cause: Cause, depth: number): void {
    const { owner, attribute, rule } = wiring;
    const bounds = boundsIn(wiring);
    const base = clamp(wantedBase, bounds);
    const computed = wiring.mayBeModified ? clamp(this.unclamped(owner, attribute.name, base), bounds) : base;
    const previous = attribute.current;
    const current = Number.isFinite(computed) ? computed : clamp(previous, bounds);
    if (base === attribute.base && current === previous) return;

    attribute.base = base;
    attribute.current = current;
    this.store.touchValues(owner);
    const { effect, source } = cause;
    const data = {
      actor: owner.id,
      attribute: attribute.name,
      base,
      current,
      previous,
      effect,
      source: source?.id,
    };
    this.kernel.emit('attribute.changed', data, owner.class);
    if (current !== previous) {
      if (wiring.bounded.length > 0 && depth < LONGEST_CHAIN) {
        for (const other of wiring.bounded)
          this.#settle(this.store.wiringOf(owner, other), other.base, cause, depth + 1);
      }
      if (rule.onMin !== undefined && current <= bounds.min && previous > bounds.min) {
        this.systems.sendEvent(owner, { tag: rule.onMin, instigator: source, target: owner });
      }
      if (rule.hooks.length > 0) this.#enqueueHooks(rule, { owner, attribute, previous }, current, cause);
    }
    this.changed.emit({ owner, attribute, previous });
  }

  #enqueueHooks({ hooks }: AttributeRule, change: AttributeChange, value: number, cause: Cause): void {
    const { work, scripts } = this.kernel;
    for (const { type, params } of hooks) {
      if (!type.afterChange) continue;
      const call = (): void => type.afterChange?.(params, contextOf(scripts.writer, change, value, cause));
      work.enqueue(`${type.name}.afterChange`, () => this.actors.isAlive(change.owner) && runScript(call));
    }
  }
}

function contextOf<World extends WorldReader>(
  world: World,
  change: AttributeChange,
  value: number,
  cause: Cause,
): AttributeContext<World> {
  const { owner, attribute, previous } = change;
  return {
    world,
    actor: owner.id,
    attribute: attribute.name,
    value,
    previous,
    effect: cause.effect,
    source: cause.source?.id,
  };
}
