import type { Situation } from '../actions/situation.js';
import type { FeatureGraph } from '../features/graph.js';
import { isTask, type Task } from '../kernel/command.js';
import { createHeader, settingsSchema, type WorldSettings } from '../kernel/header.js';
import { parseRequest } from '../kernel/issues.js';
import { DEFAULT_WORLD_LIMITS } from '../kernel/default-limits.js';
import type { WorldEvent, WorldLimits } from '../kernel/kernel.js';
import type { TypedEntry } from '../kernel/markers.js';
import { NameMap } from '../kernel/name-map.js';
import { didYouMean } from '../kernel/names.js';
import { valueOf, type Result } from '../kernel/result.js';
import type { WorldContent } from '../kernel/world-content.js';
import { linkProject, type ProjectData } from './link-project.js';
import { snapshotSchema, type WorldSnapshot } from './snapshot.js';
import { World } from './world.js';

export interface SimulatedWorldOptions extends Partial<Omit<WorldSettings, 'clock' | 'durable' | 'record'>> {
  readonly id?: string;
  readonly experience?: string;
  /** Its settings are used in place of those given here. */
  readonly snapshot?: WorldSnapshot;
  readonly limits?: Partial<WorldLimits>;
}

/** A world on a manual clock, whose commands all run at once. */
export interface SimulatedWorld {
  /** Gives the command's value, or throws its refusal as an error with its `code`. */
  run(command: TypedEntry): unknown;
  /** Gives a refusal as a value. */
  attempt(command: TypedEntry): Result<unknown>;
  read(query: TypedEntry): unknown;
  /** The events since this was last called. */
  takeEvents(): WorldEvent[];
  snapshot(): WorldSnapshot;
  /** Lets go of it: features no longer reach it. */
  end(): void;
}

/** Worlds with no server. Every feature is loaded, and can be switched on for all worlds or by an experience. */
export class Simulation {
  readonly #active = new NameMap<true>();
  readonly #worlds = new Set<World>();

  private constructor(
    private readonly content: WorldContent,
    private readonly graph: FeatureGraph,
  ) {}

  /** Throws an error that lists every problem in the project's data. */
  static async create(project: ProjectData): Promise<Simulation> {
    const { content, graph } = await linkProject(project);
    return new Simulation(content, graph);
  }

  /** @internal For a project that was read from its folder. */
  static on(content: WorldContent, graph: FeatureGraph): Simulation {
    return new Simulation(content, graph);
  }

  activate(feature: string): void {
    this.#active.set(this.#require(feature), true);
    this.#reconcile();
  }

  deactivate(feature: string): void {
    this.#active.delete(this.#require(feature));
    this.#reconcile();
  }

  createWorld({
    id = 'world',
    experience,
    snapshot,
    limits,
    ...settings
  }: SimulatedWorldOptions = {}): SimulatedWorld {
    let events: WorldEvent[] = [];
    const host = {
      limits: { ...DEFAULT_WORLD_LIMITS, ...limits },
      onEvent: (event: WorldEvent) => void events.push(event),
      vetoActor: () => undefined,
    };
    const saved = snapshot
      ? valueOf(parseRequest(snapshotSchema, snapshot))
      : { header: createHeader(valueOf(parseRequest(settingsSchema.partial(), settings))), records: {} };
    Object.assign(saved.header.settings, { clock: 'Manual', durable: false });
    const world = new World(this.content, host, { id, ...saved, isForeign: true });
    world.reconcile(this.#situation());
    valueOf(finish(world.start({ lowered: [], needsHolds: true })));

    const attempt = (command: TypedEntry): Result<unknown> =>
      structuredClone(finish(world.perform(structuredClone(command), true)));
    const read = (query: TypedEntry): unknown => valueOf(structuredClone(world.read(query)));
    if (experience !== undefined) valueOf(attempt({ type: 'setExperience', experience }));
    this.#worlds.add(world);
    return {
      attempt,
      read,
      run: (command) => valueOf(attempt(command)),
      snapshot: () => read({ type: 'getSnapshot' }) as WorldSnapshot,
      end: () => void this.#worlds.delete(world),
      takeEvents() {
        const taken = events;
        events = [];
        return structuredClone(taken);
      },
    };
  }

  #require(feature: string): string {
    if (this.graph.order.some((name) => name.toLowerCase() === feature.toLowerCase())) return feature;
    throw new Error(`There is no feature "${feature}".${didYouMean(feature, this.graph.order)}`);
  }

  #reconcile(): void {
    const situation = this.#situation();
    for (const world of this.#worlds) world.reconcile(situation);
  }

  #situation(): Situation {
    const features = this.graph.order.map((name) => ({
      name,
      isEverywhere: this.#active.has(name),
      lingers: false,
      attempt: 0,
      activates: this.graph.dependenciesOf(name).filter(({ activate }) => activate),
    }));
    return { features, loadingMode: { client: true, server: true } };
  }
}

/** Here every hold is granted at once, and nothing else needs the thread. */
export function finish<Value>(outcome: Result<Value> | Task<Value>): Result<Value> {
  if (!isTask(outcome)) return outcome;
  for (;;) {
    const progress = outcome.next();
    if (progress.done) return progress.value;
  }
}
