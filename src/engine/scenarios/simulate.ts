import type { FeatureGraph } from '../features/graph.js';
import type { Issue } from '../kernel/issues.js';
import { succeed, type Result } from '../kernel/result.js';
import type { WorldContent } from '../kernel/world-content.js';
import { Simulation } from '../world/simulation.js';
import { checkNames } from './check-names.js';
import { dpsOf, runOnce, type Run } from './run.js';
import type { Scenario } from './scenario.js';
import { WrongScenario } from './stage.js';
import { judge, mean, type Verdict } from './verdicts.js';

/** Over the seeds of one level. */
export interface Spread {
  readonly mean: number;
  readonly min: number;
  readonly max: number;
}

export interface ActorFigures {
  readonly level: number;
  readonly actor: string;
  readonly runs: number;
  readonly dps: Spread;
  readonly dealt: Spread;
  readonly taken: Spread;
  /** In how many of the runs it died. */
  readonly killed: number;
  /** Over those runs. */
  readonly timeToKill: Spread | null;
}

export interface ScenarioReport {
  readonly ok: boolean;
  readonly runs: number;
  readonly figures: readonly ActorFigures[];
  readonly verdicts: readonly Verdict[];
}

export interface Game {
  readonly content: WorldContent;
  readonly graph: FeatureGraph;
  readonly initiallyActive: readonly string[];
}

/** Runs each level with each seed, in a new world every time. Throws what the project's code throws. */
export function simulate(scenario: Scenario, game: Game): Result<ScenarioReport, Issue[]> {
  const issues = checkNames(scenario, game.content, game.graph);
  if (issues.length > 0) return { ok: false, error: issues };
  const start = (level: number, seed: number): Run => {
    const simulation = Simulation.on(game.content, game.graph);
    for (const feature of game.initiallyActive) simulation.activate(feature);
    return runOnce(simulation, scenario, level, seed);
  };
  try {
    const levels = [...new Set(scenario.levels)];
    const runs = levels.flatMap((level) => scenario.seeds.map((seed) => start(level, seed)));
    const verdicts = judge({ ...scenario, levels }, runs);
    const figures = levels.flatMap((level) =>
      Object.keys(scenario.actors).map((actor) => figuresOf(actor, level, runs)),
    );
    return succeed({ ok: verdicts.every(({ ok }) => ok), runs: runs.length, figures, verdicts });
  } catch (thrown) {
    if (thrown instanceof WrongScenario) return { ok: false, error: [thrown.issue] };
    throw thrown;
  }
}

function figuresOf(actor: string, level: number, all: readonly Run[]): ActorFigures {
  const runs = all.filter((run) => run.level === level);
  const scores = runs.map(({ tally }) => tally.of(actor));
  const deaths = scores.flatMap(({ killedAt }) => killedAt ?? []);
  return {
    level,
    actor,
    runs: runs.length,
    dps: spreadOf(runs.map((run) => dpsOf(run, actor))),
    dealt: spreadOf(scores.map(({ dealt }) => dealt)),
    taken: spreadOf(scores.map(({ taken }) => taken)),
    killed: deaths.length,
    timeToKill: deaths.length > 0 ? spreadOf(deaths) : null,
  };
}

function spreadOf(values: readonly number[]): Spread {
  return { mean: mean(values), min: Math.min(...values), max: Math.max(...values) };
}
