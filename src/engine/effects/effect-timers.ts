import type { Actor } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { LONGEST_SECONDS, toMicroseconds } from '../kernel/time.js';
import type { TimerKind } from '../kernel/timer-queue.js';
import type { ActiveEffect } from './effect-spec.js';
import type { EffectStore } from './effect-store.js';
import { Evaluation } from './evaluation.js';
import { planExecution, runExecution } from './execution.js';
import { evaluate, isVariable } from './magnitude.js';
import { isCurrent, peekAt, planSteadyTick, runSteadyTick, type SteadyTick } from './steady-tick.js';

export const SHORTEST_PERIOD_US = 1000;
const LATEST_US = 2 * toMicroseconds(LONGEST_SECONDS);

/** What a period's timer holds: its effect, or what the last tick kept. */
type Pulse = ActiveEffect | SteadyTick;

/** Lasting effects' ticks and expiries. */
export class EffectTimers {
  // The lower phase makes a tick that is due at the instant of expiry fire first.
  readonly #tick: TimerKind<Pulse> = {
    name: 'effect tick',
    phase: -1,
    fire: (pulse) => this.#onTick(pulse),
    peek: (pulse) => ('active' in pulse ? peekAt(pulse) : 0),
    periodOf: (pulse) => ('active' in pulse ? pulse.active : pulse).periodUs,
  };
  readonly #expiry: TimerKind<ActiveEffect>;

  constructor(
    private readonly layers: AttributeLayers,
    private readonly store: EffectStore,
    onExpiry: (active: ActiveEffect) => void,
  ) {
    this.#expiry = { name: 'effect expiry', phase: 0, fire: onExpiry };
    for (const active of store.all()) {
      if (active.nextTick) layers.kernel.clock.restore(active.nextTick, this.#tick, active);
      if (active.expiry) layers.kernel.clock.restore(active.expiry, this.#expiry, active);
    }
  }

  /** Null for never. */
  expireIn(active: ActiveEffect, delayUs: number | null): void {
    const { clock } = this.layers.kernel;
    clock.cancel(active.expiry);
    active.expiry =
      delayUs === null
        ? null
        : clock.schedule(Math.min(clock.nowUs + delayUs, LATEST_US), this.#expiry, active);
  }

  restartPeriod(active: ActiveEffect): void {
    this.#repeat(active, active);
  }

  stopPeriod(active: ActiveEffect): void {
    this.layers.kernel.clock.cancel(active.nextTick);
    active.nextTick = null;
  }

  /** A tick whose result would not be finite is skipped, and reported as a refusal. */
  executeTick(owner: Actor, active: ActiveEffect): void {
    const effect = this.store.definitionOf(active);
    const evaluation = new Evaluation(this.layers, active, owner);
    const modifiers = active.modifiers.map((modifier) => {
      const defined = effect.modifiers[modifier.index];
      const varies = defined?.attribute === modifier.attribute && isVariable(defined.magnitude);
      return varies ? { ...modifier, magnitude: evaluate(defined.magnitude, evaluation) } : modifier;
    });
    const plan = planExecution(effect, modifiers, evaluation);
    if ('reason' in plan)
      this.layers.actors.emit('effect.refused', owner, {
        effect: active.effect,
        reason: plan.reason,
        source: evaluation.source?.id,
      });
    else runExecution(effect, plan, evaluation);
  }

  #repeat(active: ActiveEffect, pulse: Pulse): void {
    const { clock } = this.layers.kernel;
    if (active.periodUs === null) this.stopPeriod(active);
    else active.nextTick = clock.schedule(clock.nowUs + active.periodUs, this.#tick, pulse, active.nextTick);
  }

  #onTick(pulse: Pulse): void {
    const { layers, store } = this;
    const active = 'active' in pulse ? pulse.active : pulse;
    const kept = 'active' in pulse && isCurrent(layers, pulse) ? pulse : undefined;
    const owner = kept?.owner ?? layers.actors.get(active.target);
    if (!owner) return;
    const steady = kept ?? planSteadyTick(layers, store, owner, active);
    this.#repeat(active, steady ?? active);
    layers.actors.touch(owner);
    if (active.isInhibited) return;
    if (!steady || !runSteadyTick(layers, steady)) this.executeTick(owner, active);
  }
}
