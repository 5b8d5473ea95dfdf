import { foldName } from '../kernel/names.js';
import type { Result } from '../kernel/result.js';
import { MICROSECONDS_PER_SECOND, toMicroseconds, toSeconds } from '../kernel/time.js';
import type { Simulation } from '../world/simulation.js';
import type { Action, Expectation, Scenario } from './scenario.js';
import { Stage, WrongScenario } from './stage.js';
import { Tally } from './tally.js';

/** What an expectation found: a number, whether a tag is held, or in words why there is neither. */
export type Reading = number | boolean | string;

/** One level with one seed, played to its end. */
export interface Run {
  readonly level: number;
  readonly seed: number;
  /** How long it lasted. */
  readonly seconds: number;
  readonly tally: Tally;
  readonly readings: ReadonlyMap<Expectation, Reading>;
  /** How each action that went wrong first did so. */
  readonly mishaps: ReadonlyMap<Action, string>;
}

export function dpsOf({ seconds, tally }: Pick<Run, 'seconds' | 'tally'>, actor: string): number {
  return seconds > 0 ? tally.of(actor).dealt / seconds : 0;
}

export function runOnce(simulation: Simulation, scenario: Scenario, level: number, seed: number): Run {
  const director = new Director(new Stage(simulation, scenario, level, seed), scenario);
  director.play();
  const { seconds, tally, readings, mishaps } = director;
  return { level, seed, seconds, tally, readings, mishaps };
}

/** Steps the clock from one action or reading to the next. */
class Director {
  readonly tally: Tally;
  readonly readings = new Map<Expectation, Reading>();
  readonly mishaps = new Map<Action, string>();
  readonly #stage: Stage;
  /** When each action is next due, and how often it has been. */
  readonly #due: Map<Action, { atUs: number; count: number }>;
  readonly #succeeded = new Set<Action>();
  #nowUs = 0;

  constructor(
    stage: Stage,
    private readonly scenario: Scenario,
  ) {
    this.tally = new Tally(scenario.health);
    this.#stage = stage;
    this.#due = new Map(
      scenario.timeline.map((action) => [action, { atUs: toMicroseconds(action.at), count: 0 }]),
    );
  }

  get seconds(): number {
    return this.#stoppedAt ?? toSeconds(this.#nowUs);
  }

  get #stoppedAt(): number | null {
    const { stopAtDeathOf } = this.scenario;
    return stopAtDeathOf === undefined ? null : this.tally.of(stopAtDeathOf).killedAt;
  }

  play(): void {
    const endUs = toMicroseconds(this.scenario.seconds);
    for (;;) {
      this.#act();
      const isOver = this.#nowUs >= endUs || this.#stoppedAt !== null;
      for (const expectation of this.scenario.expect) {
        const { at } = expectation;
        if (this.readings.has(expectation)) continue;
        if (
          at === undefined
            ? isOver
            : toMicroseconds(at) <= Math.min(this.#nowUs, toMicroseconds(this.seconds))
        )
          this.readings.set(expectation, this.#measure(expectation));
        else if (isOver) this.readings.set(expectation, `nothing, since the run ended at ${this.seconds} s`);
      }
      if (isOver) return;
      this.#advanceTo(Math.min(endUs, this.#nextStopUs()));
    }
  }

  /** A death is looked for on each tick, so that the world does not run far past it. */
  #nextStopUs(): number {
    const { stopAtDeathOf, expect, tickRate } = this.scenario;
    const stops = [
      ...Array.from(this.#due.values(), ({ atUs }) => atUs),
      ...expect.map(({ at = 0 }) => toMicroseconds(at)),
      this.#nowUs + MICROSECONDS_PER_SECOND / (stopAtDeathOf === undefined ? 1 : tickRate),
    ];
    return Math.ceil(Math.min(...stops.filter((atUs) => atUs > this.#nowUs)));
  }

  #advanceTo(targetUs: number): void {
    const stepped = this.#stage.world.attempt({ type: 'step', seconds: toSeconds(targetUs - this.#nowUs) });
    if (!stepped.ok) throw new WrongScenario({ path: ['seconds'], message: stepped.error.detail });
    this.#nowUs = targetUs;
    this.#count();
  }

  #count(): void {
    for (const event of this.#stage.world.takeEvents())
      if (event.time <= (this.#stoppedAt ?? Infinity)) this.tally.count(event);
  }

  #act(): void {
    for (const [action, due] of this.#due) {
      if (due.atUs > this.#nowUs || this.#stoppedAt !== null) continue;
      this.#judge(action, this.#stage.perform(action));
      this.#count();
      const { at, every = Infinity, until = Infinity } = action;
      const interval = every === 'tick' ? 1 / this.scenario.tickRate : every;
      due.atUs = toMicroseconds(at + (due.count += 1) * interval);
      if (every === Infinity || due.atUs > toMicroseconds(until)) this.#due.delete(action);
    }
  }

  /** A repeated action may be refused, as by its cooldown, so long as it is not refused every time. */
  #judge(action: Action, result: Result<unknown>): void {
    const { refused, every } = action;
    const reasons = result.ok
      ? []
      : [result.error.code, result.error.reason].map((each) => foldName(String(each)));
    if (refused === undefined ? result.ok : reasons.includes(foldName(refused))) {
      this.#succeeded.add(action);
      this.mishaps.delete(action);
    } else if (!this.#succeeded.has(action) && !this.mishaps.has(action)) {
      const when = `${every === undefined ? 'at' : 'each time, first at'} ${toSeconds(this.#nowUs)} s`;
      this.mishaps.set(action, result.ok ? `accepted ${when}` : `refused ${when}: ${result.error.detail}`);
    }
  }

  #measure({ dps, damage, timeToKill, survives, attribute, has, lacks, of: actor }: Expectation): Reading {
    if (dps !== undefined) return dpsOf(this, dps);
    if (damage !== undefined) return this.tally.of(damage).dealt;
    if (timeToKill !== undefined) return this.tally.of(timeToKill).killedAt ?? `no kill in ${this.seconds} s`;
    if (survives !== undefined) {
      const { killedAt } = this.tally.of(survives);
      return killedAt === null || `a death at ${killedAt} s`;
    }
    if (attribute !== undefined) {
      const found = this.#stage.read<{ current: number }>({ type: 'getAttribute', actor, attribute });
      return found?.current ?? 'no such attribute';
    }
    const query = has === undefined ? { none: [lacks] } : { any: [has] };
    const found = this.#stage.read<{ matches: boolean }>({ type: 'queryTags', actor, query });
    if (!found) return 'no ability system, or a tag whose feature is not active';
    return found.matches || (has === undefined ? 'the tag' : 'no such tag');
  }
}
