import { follow } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { Emitter } from '../kernel/emitter.js';
import type { WorldEvent } from '../kernel/kernel.js';
import { emitCues } from './cues.js';
import type { EffectSite } from './effect-component.js';
import type { EffectLayers } from './effect-layers.js';
import type { ActiveEffect } from './effect-spec.js';
import { EffectStore } from './effect-store.js';
import { EffectTimers, SHORTEST_PERIOD_US } from './effect-timers.js';
import { LiveModifiers } from './live-modifiers.js';

/** `teardown` sets off no completion effects. */
export type Ending = 'expired' | 'removed' | 'teardown';

export interface Lapse {
  readonly owner: Actor;
  readonly active: ActiveEffect;
  /** Absent when it is only inhibited. */
  readonly ending: Ending | undefined;
}

/** The life of lasting effects once they are on a system: in force, inhibited, losing stacks, gone. */
export class LastingEffects {
  /** An effect has stopped counting. */
  readonly lapsed = new Emitter<Lapse>();
  readonly store: EffectStore;
  readonly timers: EffectTimers;
  readonly live: LiveModifiers;
  /** The systems whose effects are being checked against their tags, and whether the tags moved meanwhile. */
  readonly #checking = new Map<Actor, { isStale: boolean }>();

  /** `world` gives every layer, for components that higher layers add. */
  constructor(
    private readonly layers: AttributeLayers,
    readonly world: () => EffectLayers,
  ) {
    this.store = new EffectStore(layers);
    this.timers = new EffectTimers(layers, this.store, (active) => this.#expire(active));
    this.live = new LiveModifiers(layers, this.store);
    for (const owner of layers.actors.all()) {
      for (const { isInhibited, tags } of this.store.on(owner))
        if (!isInhibited) layers.tags.restore(owner, tags);
    }
    layers.tags.changed.listen(({ owner }) => this.checkAgainstTags(owner));
    layers.systems.onRemoval((owner) => this.#tearDown(this.store.on(owner)));
    layers.kernel.definitions.withdrawn.listen((isWithdrawn) =>
      this.#tearDown(this.store.all().filter(({ owners }) => isWithdrawn(owners))),
    );
  }

  siteOf(owner: Actor, active: ActiveEffect): EffectSite {
    return { layers: this.world(), owner, spec: active, active };
  }

  emit(type: string, owner: Actor, active: ActiveEffect, data?: WorldEvent['data']): void {
    this.layers.actors.emit(type, owner, { effect: active.effect, handle: active.id, ...data });
  }

  announceStacks(owner: Actor, active: ActiveEffect, previous: number): void {
    const remaining = this.store.remainingOf(active);
    this.emit('effect.stack-changed', owner, active, { stacks: active.stacks, previous, remaining });
  }

  /** Removal beats inhibition. */
  fateOf(owner: Actor, spec: { readonly effect: string }): 'inhibit' | 'remove' | undefined {
    const { components, watchesTags } = this.store.definitionOf(spec);
    if (!watchesTags) return undefined;
    const fates = components.map(({ type, params }) => type.fateUnder?.(params, this.layers.tags.of(owner)));
    return fates.includes('remove') ? 'remove' : fates.find(Boolean);
  }

  /** Gives what an effect gives. Its tags come last, as they may set off anything, even its own removal. */
  bringIntoForce(owner: Actor, active: ActiveEffect): void {
    this.refreshAttributes(owner, active);
    const details = {
      source: follow(this.layers.actors, active.source),
      magnitude: active.modifiers[0]?.magnitude,
      place: active.context,
    };
    for (const event of ['OnActive', 'WhileActive'] as const)
      emitCues(this.layers.actors, owner, active.cues, event, details);
    this.layers.tags.change(owner, active.tags, []);
    for (const { type, params } of this.store.definitionOf(active).components) {
      if (type.onActive && this.isInForce(active)) type.onActive(params, this.siteOf(owner, active));
    }
  }

  isInForce(active: ActiveEffect): boolean {
    return !active.isInhibited && this.store.ownerOf(active) !== undefined;
  }

  refreshAttributes(owner: Actor, active: ActiveEffect, modifiers = active.modifiers): void {
    if (active.periodUs !== null || !this.layers.systems.isOwner(owner)) return;
    const { attributes, actors } = this.layers;
    const cause = { effect: active.effect, source: follow(actors, active.source) };
    for (const { attribute } of modifiers)
      attributes.refresh(owner, attributes.store.find(owner, attribute), cause);
  }

  /** With no count, or one that leaves no stack, the whole effect goes. */
  remove(active: ActiveEffect, ending: Ending, stacks = Infinity): void {
    const owner = this.store.ownerOf(active);
    if (!owner) return;
    if (stacks < active.stacks) return this.#loseStacks(owner, active, stacks);
    this.store.delete(owner, active);
    this.live.untrack(owner, active);
    this.timers.expireIn(active, null);
    this.timers.stopPeriod(active);
    this.emit('effect.removed', owner, active, { expired: ending === 'expired' });
    if (!active.isInhibited) this.#takeOutOfForce(owner, active);
    this.lapsed.emit({ owner, active, ending });
    if (ending === 'teardown') return;
    for (const { type, params } of this.store.definitionOf(active).components)
      type.onRemoved?.(params, this.siteOf(owner, active), ending === 'expired');
  }

  /** Takes back what a grant applied: one stack, if the effect has others. */
  release(owner: Actor, holder: string): void {
    for (const active of this.store.on(owner).toReversed()) {
      const holders = active.holders.filter((each) => each !== holder);
      const share = active.holders.length - holders.length;
      if (share === 0) continue;
      active.holders = holders;
      this.layers.actors.touch(owner);
      const stacks = holders.length > 0 ? Math.min(share, active.stacks - holders.length) : share;
      if (stacks > 0) this.remove(active, 'teardown', stacks);
    }
  }

  /** Runs until the tags stop moving. Effects that switch each other for ever are ended by the work budget. */
  checkAgainstTags(owner: Actor): void {
    const running = this.#checking.get(owner);
    if (running) return void (running.isStale = true);
    const check = { isStale: true };
    this.#checking.set(owner, check);
    try {
      while (check.isStale) {
        check.isStale = false;
        for (const active of this.store.on(owner)) this.#checkOne(owner, active);
      }
    } finally {
      this.#checking.delete(owner);
    }
  }

  #checkOne(owner: Actor, active: ActiveEffect): void {
    const fate = this.fateOf(owner, active);
    if (fate !== 'remove' && (fate === 'inhibit') === active.isInhibited) return;
    if (!this.store.ownerOf(active) || !this.layers.kernel.work.spend(active.effect)) return;
    if (fate === 'remove') return this.remove(active, 'removed');

    active.isInhibited = fate === 'inhibit';
    this.layers.actors.touch(owner);
    this.emit('effect.inhibition-changed', owner, active, { inhibited: active.isInhibited });
    const policy = this.store.definitionOf(active).periodInhibitionPolicy;
    if (active.isInhibited) {
      if (policy !== 'NeverReset') this.timers.stopPeriod(active);
      this.#takeOutOfForce(owner, active);
      return this.lapsed.emit({ owner, active, ending: undefined });
    }
    if (policy !== 'NeverReset' || !active.nextTick) this.timers.restartPeriod(active);
    this.bringIntoForce(owner, active);
    if (active.periodUs !== null && policy === 'ExecuteAndResetPeriod' && this.isInForce(active))
      this.timers.executeTick(owner, active);
  }

  #takeOutOfForce(owner: Actor, active: ActiveEffect): void {
    this.refreshAttributes(owner, active);
    emitCues(this.layers.actors, owner, active.cues, 'Removed', {
      source: follow(this.layers.actors, active.source),
      place: active.context,
      isStillRunning: (tag) =>
        this.store.on(owner).some(({ isInhibited, cues }) => !isInhibited && cues.includes(tag)),
    });
    this.layers.tags.change(owner, [], active.tags);
  }

  #loseStacks(owner: Actor, active: ActiveEffect, count: number): void {
    const previous = active.stacks;
    active.stacks -= count;
    this.layers.actors.touch(owner);
    this.announceStacks(owner, active, previous);
    const { readStacks } = this.store.definitionOf(active);
    for (const modifier of active.modifiers)
      if (active.periodUs === null && readStacks.includes(modifier.index))
        this.live.reevaluate(owner, active, modifier);
    this.refreshAttributes(owner, active);
  }

  #expire(active: ActiveEffect): void {
    const owner = this.store.ownerOf(active);
    const policy = this.store.definitionOf(active).stacking?.expirationPolicy ?? 'ClearEntireStack';
    const losesOne = policy === 'RemoveSingleStackAndRefreshDuration';
    if (!owner || policy === 'ClearEntireStack' || (losesOne && active.stacks === 1))
      return this.remove(active, 'expired');
    this.timers.expireIn(active, Math.max(SHORTEST_PERIOD_US, active.durationUs ?? 0));
    this.layers.actors.touch(owner);
    if (losesOne) this.#loseStacks(owner, active, 1);
    else this.emit('effect.renewed', owner, active, { remaining: this.store.remainingOf(active) });
  }

  #tearDown(effects: readonly ActiveEffect[]): void {
    this.layers.kernel.work.allowFor(effects.length);
    for (const active of effects.toReversed()) this.remove(active, 'teardown');
  }
}
