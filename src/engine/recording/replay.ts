import { isTask, type Task } from '../kernel/command.js';
import { DEFAULT_WORLD_LIMITS } from '../kernel/default-limits.js';
import { parseRequest } from '../kernel/issues.js';
import type { WorldHost } from '../kernel/kernel.js';
import { isPlainObject } from '../kernel/plain-data.js';
import { valueOf, type Failure } from '../kernel/result.js';
import { formatPath } from '../kernel/schemas.js';
import { toSeconds } from '../kernel/time.js';
import type { WorldContent } from '../kernel/world-content.js';
import type { LoadedProject } from '../world/loaded-project.js';
import { snapshotSchema } from '../world/snapshot.js';
import { World } from '../world/world.js';
import { firstDifference } from './first-difference.js';
import type { Sender } from './recorded-world.js';
import type { Outcome, RecordedStep, Recording } from './recording.js';
import { ReplayedContent } from './replayed-content.js';
import { Witness } from './witness.js';

export interface Divergence {
  /** Its index in `steps`. */
  readonly step: number;
  readonly kind: RecordedStep['kind'];
  /** The command that was running, if one was. */
  readonly command: unknown;
  /** In world seconds. */
  readonly time: number;
  /** The first value of the step's outcome that differs. */
  readonly path: string;
  /** The whole event, location or result that holds it, or null where that side has none. */
  readonly expected: unknown;
  readonly actual: unknown;
}

export interface ReplayReport {
  readonly ok: boolean;
  readonly world: string;
  /** These four count what went as recorded. */
  readonly steps: number;
  readonly commands: number;
  readonly events: number;
  readonly time: number;
  readonly truncated: boolean;
  /** What the world threw, both then and now. */
  readonly thrown: readonly string[];
  readonly contentDifferences: readonly string[];
  readonly divergence: Divergence | null;
}

/** Runs a recording on a project, and stops at the first step that goes otherwise. */
export function replay(recording: Recording, project: LoadedProject): ReplayReport {
  const content = new ReplayedContent(project);
  const player = new Replayer(recording.world, content.content);
  const same = { steps: 0, commands: 0, events: 0, time: 0, thrown: [] as string[] };
  let divergence: Divergence | null = null;
  let command: unknown = null;
  for (const step of recording.steps) {
    if (step.content) content.follow(step.content);
    if (step.kind === 'command' || step.kind === 'start') command = 'command' in step ? step.command : null;
    const found = compare(step, player.take(step));
    if (found) {
      const isRunning = step.kind === 'command' || step.kind === 'resume';
      divergence = { step: same.steps, kind: step.kind, command: isRunning ? command : null, ...found };
      break;
    }
    same.steps += 1;
    same.commands += Number(step.kind === 'command');
    same.events += step.outcome.events?.length ?? 0;
    same.time = toSeconds(step.timeUs);
    if (step.outcome.thrown !== undefined) same.thrown.push(step.outcome.thrown);
  }
  const { world, truncated } = recording;
  const contentDifferences = [...content.differences];
  return { ok: !divergence, world, ...same, truncated, contentDifferences, divergence };
}

type Observed = Outcome & { readonly timeUs: number };

function compare(
  { outcome, timeUs }: RecordedStep,
  { thrown, events = [], ...rest }: Observed,
): Pick<Divergence, 'time' | 'path' | 'expected' | 'actual'> | undefined {
  // A throw explains whatever events are missing, so it is compared first.
  const wanted = { thrown: undefined, events: [], ...outcome, timeUs };
  const found = { thrown, events, ...rest };
  const difference = firstDifference(wanted, found);
  if (!difference) return undefined;
  const [field = ''] = difference.path;
  const around = difference.path.slice(0, field === 'events' || field === 'moved' ? 2 : 1);
  const [expected, actual] = [wanted, found].map((side) =>
    around.reduce<unknown>((value, key) => ownValue(value, key) ?? null, side),
  );
  const times = [expected, actual].flatMap((event) =>
    field === 'events' && isPlainObject(event) ? [Number(event.time)] : [],
  );
  return { time: Math.min(toSeconds(timeUs), ...times), path: formatPath(difference.path), expected, actual };
}

function ownValue(container: unknown, key: string | number): unknown {
  return Object.getOwnPropertyDescriptor(container ?? {}, key)?.value as unknown;
}

/** Makes the calls that a `RecordedWorld` wrote down. */
class Replayer {
  #witness = new Witness();
  #world: World | undefined;
  #task: Task | undefined;
  #actorLimit: RecordedStep['actorLimit'];

  constructor(
    private readonly id: string,
    private readonly content: WorldContent,
  ) {}

  take(step: RecordedStep): Observed {
    this.#actorLimit = step.actorLimit;
    try {
      this.#call(step);
    } catch (thrown) {
      this.#witness.seeThrown(thrown);
    }
    if (step.outcome.moved && this.#world) this.#witness.look(this.#world);
    const outcome = JSON.parse(this.#witness.takeOutcome()) as Outcome;
    return { ...outcome, timeUs: this.#world?.header.timeUs ?? 0 };
  }

  #call(step: RecordedStep): void {
    if (step.kind === 'load') return this.#load(step);
    const world = this.#world;
    if (!world) throw new Error('No step before this one has loaded the world.');
    switch (step.kind) {
      case 'features':
        return world.reconcile(step.situation);
      case 'start':
        this.#task = world.start(step);
        return this.#turn(step.pausedAfter);
      case 'command': {
        const outcome = world.perform(structuredClone(step.command), step.sender as Sender);
        if (!isTask(outcome)) return this.#witness.seeResult(outcome);
        this.#task = outcome;
        return this.#turn(step.pausedAfter);
      }
      case 'resume':
        return this.#turn(step.pausedAfter, step.failure);
      case 'clock':
        for (let left = step.pausedAfter ?? Infinity; left > 0 && world.advanceOnce(step.timeUs);) left -= 1;
    }
  }

  #load({ snapshot, limits }: Extract<RecordedStep, { kind: 'load' }>): void {
    const host: WorldHost = {
      // A world that was recorded without that limit ran each step to the end of its budget.
      limits: { ...DEFAULT_WORLD_LIMITS, maxOversizedStepWork: Infinity, ...limits },
      onEvent: (event) => this.#witness.seeEvent(event),
      vetoActor: (count) =>
        count >= (this.#actorLimit?.count ?? Infinity) ? this.#actorLimit?.detail : undefined,
    };
    [this.#witness, this.#world, this.#task] = [new Witness(), undefined, undefined];
    const saved = valueOf(parseRequest(snapshotSchema, snapshot));
    this.#world = new World(this.content, host, { id: this.id, ...saved, isForeign: true });
  }

  #turn(turns = Infinity, failure?: Failure): void {
    for (let turn = 0; turn < turns && this.#task; turn += 1) {
      const progress = this.#task.next(turn === 0 ? failure : undefined);
      if (!progress.done) continue;
      this.#task = undefined;
      this.#witness.seeResult(progress.value);
    }
  }
}
