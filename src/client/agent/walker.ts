import type { Desired } from '../../protocol/fleet.js';
import { rankOf, type Transition } from './ladder.js';
import type { LocalFeature, LocalFeatures, Move, Setback } from './local-features.js';

const LONGEST_ERROR = 1000;

export interface WalkOptions {
  /**
   * Does one step in the game. Throwing reports an error. On the way down, returning `'hold'` puts the step off.
   * Calls do not overlap, except that a denied feature is lowered without waiting for another's step.
   */
  readonly transition: (transition: Transition) => unknown;
  /** When a step that failed is tried again; 30,000 by default. */
  readonly retryMs?: number;
  /** The same for a step that was put off, or that must lower a denied feature; 5000 by default. */
  readonly askAgainMs?: number;
}

interface Lane {
  move?: Move | undefined;
  abort?: AbortController;
  done?: Promise<void>;
}

/** Calls the game for each step that is due. */
export class Walker {
  readonly #ordinary: Lane = {};
  readonly #urgent: Lane = {};
  readonly #timers = new Map<LocalFeature, ReturnType<typeof setTimeout>>();
  #isStopped = false;

  constructor(
    private readonly features: LocalFeatures,
    private readonly options: WalkOptions,
    private readonly onChange: () => void,
  ) {}

  follow(desired: Desired): void {
    this.features.follow(desired);
    const { move, abort } = this.#ordinary;
    if (move?.feature.isDenied && isRise(move) && rankOf(move.rung.to) > rankOf(move.feature.desired))
      abort?.abort(new Error(`${move.feature.name} is denied.`));
    this.advance();
  }

  advance(): void {
    if (this.#isStopped) return;
    if (!this.#urgent.move) this.#start(this.#urgent, this.features.urgentMove());
    if (!this.#urgent.move && !this.#ordinary.move) this.#start(this.#ordinary, this.features.nextMove());
    this.onChange();
  }

  /** Settles once the steps under way have ended. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    for (const { abort } of [this.#ordinary, this.#urgent]) abort?.abort(new Error('The agent was stopped.'));
    await this.#ordinary.done;
    await this.#urgent.done;
  }

  #start(lane: Lane, move: Move | undefined): void {
    if (!move) return;
    move.feature.running = move.rung;
    lane.move = move;
    lane.abort = new AbortController();
    lane.done = this.#take(move, lane.abort.signal).then(() => {
      move.feature.running = undefined;
      lane.move = undefined;
      this.advance();
    });
  }

  async #take(move: Move, signal: AbortSignal): Promise<void> {
    const { feature, rung } = move;
    const { name, state: from, desired, isDenied, actions } = feature;
    const transition = {
      feature: name,
      step: rung.step,
      from,
      to: rung.to,
      desired,
      isDenied,
      actions,
      signal,
    };
    const mayHold = !isDenied && !isRise(move);
    let error: Setback['error'] = null;
    try {
      // Not at once, since the game may call the agent back.
      const outcome = await Promise.resolve(transition).then(this.options.transition);
      if (outcome !== 'hold') {
        feature.state = rung.to;
        feature.setback = undefined;
        return;
      }
      if (!mayHold) throw new Error('Only a feature that is on its way down, and not denied, may be held.');
    } catch (thrown) {
      const message = thrown instanceof Error ? thrown.message : String(thrown);
      error = { code: `${rung.step}_failed`, message: message.slice(0, LONGEST_ERROR) };
    }
    // What was asked has changed meanwhile, so this outcome says nothing about it.
    if (signal.aborted || desired !== feature.desired || isDenied !== feature.isDenied) return;
    this.#setBack(feature, { error, isDue: false });
  }

  #setBack(feature: LocalFeature, setback: Setback): void {
    const { retryMs = 30_000, askAgainMs = 5000 } = this.options;
    const retry = (): void => {
      this.#timers.delete(feature);
      setback.isDue = true;
      this.advance();
    };
    feature.setback = setback;
    clearTimeout(this.#timers.get(feature));
    this.#timers.set(feature, setTimeout(retry, setback.error && !feature.isDenied ? retryMs : askAgainMs));
  }
}

function isRise({ feature, rung }: Move): boolean {
  return rankOf(rung.to) > rankOf(feature.state);
}
