import { holdsOf } from '../actions/experiences.js';
import type { FeatureStanding } from '../actions/reconciler.js';
import { refuseExperience } from '../actions/set-experience.js';
import type { Situation } from '../actions/situation.js';
import { isTask, type Task } from '../kernel/command.js';
import type { DefinitionUse } from '../kernel/definitions.js';
import { quote } from '../kernel/findings.js';
import type { Header } from '../kernel/header.js';
import { refuseInvalid } from '../kernel/issues.js';
import { Kernel, type WorldEvent, type WorldHost } from '../kernel/kernel.js';
import { foldName } from '../kernel/names.js';
import { InvalidRecords, Records, type RecordChange } from '../kernel/records.js';
import { refuse, succeed, type Refused, type Result } from '../kernel/result.js';
import type { WorldContent } from '../kernel/world-content.js';
import { sightOf, type Sight } from '../players/replication.js';
import { earlinessOf } from './as-player.js';
import type { CommandRunner } from './cheats.js';
import { COMMANDS, NESTABLE_COMMANDS, QUERIES } from './commands.js';
import { refuseFarPlace } from './coordinate-limit.js';
import { createLayers, type WorldLayers } from './layers.js';
import { createScripts } from './scripts.js';
import type { SavedWorld } from './snapshot.js';

export interface WorldOrigin extends SavedWorld {
  readonly id: string;
  /** Whether the records came from a user and not from storage. They are then checked, and all count as changed. */
  readonly isForeign: boolean;
}

/**
 * One game instance: commands in, events out to its host. It has no I/O and no clock of its own. Whatever it
 * throws is a broken invariant or broken project code, after which it must not be used or stored.
 */
export class World {
  readonly #layers: WorldLayers & CommandRunner;
  #hasStarted = false;

  /** Throws `InvalidRecords` for foreign records that cannot be right. `start` must be run next. */
  constructor(
    content: WorldContent,
    host: WorldHost,
    { id, header, records: saved, isForeign }: WorldOrigin,
  ) {
    const runNested = (command: unknown): Result<unknown> => this.#runNested(command);
    const records = new Records({ saved, areForeign: isForeign, tracksChanges: header.settings.durable });
    const scripts = createScripts({ id, kernel: () => kernel, read: (query) => this.read(query), runNested });
    const kernel: Kernel = new Kernel({ content, header, records, host, scripts });
    this.#layers = { ...createLayers(id, kernel), runNested };
    const [unknown] = records.unclaimedKinds;
    if (unknown !== undefined)
      throw new InvalidRecords([{ path: [unknown], message: 'This release knows no such records.' }]);
  }

  get header(): Header {
    return this.#layers.kernel.header;
  }

  get actorCount(): number {
    return this.#layers.actors.count;
  }

  get standing(): FeatureStanding {
    return this.#layers.reconciler.standing;
  }

  /** When a timer or a tick next has something to do, or infinity. */
  get nextDueUs(): number {
    return this.#layers.kernel.clock.nextDueUs;
  }

  /**
   * Takes the world's holds and reconciles it. What it has from a `lowered` feature is torn down even if
   * the definitions are gone; any other missing definition is a refusal, and the world must be dropped.
   */
  *start({ lowered, needsHolds }: { lowered: readonly string[]; needsHolds: boolean }): Task<void> {
    const { kernel, reconciler } = this.#layers;
    const { header, definitions } = kernel;
    if (reconciler.experienceName === undefined) header.holds = [];
    // The stored holds bring back the experience's definition, which may ask for others by now.
    for (const holdsNow of [
      () => header.holds,
      () => (reconciler.experience ? holdsOf(reconciler.experience) : header.holds),
    ]) {
      header.holds = holdsNow();
      if (reconciler.experienceName === undefined) break;
      const failure = yield {
        need: 'holds',
        holds: header.holds,
        awaited: header.holds.map(({ feature }) => feature),
      };
      if (failure && needsHolds) return refuseExperience(reconciler.experienceName ?? null, failure);
    }

    const excused = new Set(lowered.map(foldName));
    const isExcused = ({ owners }: DefinitionUse): boolean =>
      owners.some((owner) => excused.has(foldName(owner)));
    const missing = definitions.findMissing(isExcused);
    if (missing) return refuseMissing(missing);
    this.#hasStarted = true;
    kernel.work.begin('load');
    kernel.work.allowFor(this.actorCount);
    kernel.resumed.emit();
    kernel.work.finish();
    reconciler.reconcile();
    const left = definitions.findMissing((use) => use.name === reconciler.experienceName && isExcused(use));
    return left ? refuseMissing(left) : succeed(undefined);
  }

  /** Tells the world how the features stand. It may be called between any two commands or timers. */
  reconcile(situation: Situation): void {
    this.#layers.reconciler.situation = situation;
    if (this.#hasStarted) this.#layers.reconciler.reconcile();
  }

  /** Runs a command with all its consequences. A long one gives a task, which must end before the next command. */
  perform(command: unknown, isOperator: boolean): Result<unknown> | Task {
    const parsed = COMMANDS.parse(command);
    if (!parsed.ok) return refuseInvalid(parsed.error);
    const { operation, input } = parsed.value;
    if (operation.onlyForOperators && !isOperator)
      return refuse('forbidden', `${operation.type} needs the role operator or higher.`);
    const { work, host } = this.#layers.kernel;
    const tooFar = refuseFarPlace(input, host.limits);
    if (tooFar) return tooFar;
    work.begin(operation.type);
    const outcome = operation.run(this.#layers, input);
    work.finish();
    return outcome;
  }

  /** The answer shares data with the world: copy it or write it out before the next command. */
  read(query: unknown): Result<unknown> {
    const parsed = QUERIES.parse(query);
    return parsed.ok
      ? parsed.value.operation.run(this.#layers, parsed.value.input)
      : refuseInvalid(parsed.error);
  }

  /** Runs the next timer or tick on the way to `targetUs`. Returns false once it is there. */
  advanceOnce(targetUs: number): boolean {
    return this.#layers.kernel.clock.advanceOnce(targetUs) > 0;
  }

  /** Which players see an event. Only its host's `onEvent` can ask. */
  sightOf(event: WorldEvent): Sight {
    return sightOf(this.#layers, event);
  }

  /** The seconds by which a player's predicted activation has come before its cooldown ends. */
  earlinessOf(command: unknown): number {
    return earlinessOf(this.#layers, command);
  }

  takeChanges(): RecordChange[] {
    return this.#layers.kernel.records.takeChanges();
  }

  #runNested(command: unknown): Result<unknown> {
    const parsed = NESTABLE_COMMANDS.parse(command);
    if (!parsed.ok) return refuseInvalid(parsed.error);
    const outcome = this.#layers.kernel.work.nested(() =>
      parsed.value.operation.run(this.#layers, parsed.value.input),
    );
    if (isTask(outcome)) throw new Error(`${parsed.value.operation.type} is long, and is not marked so`);
    return outcome;
  }
}

function refuseMissing({ section, name, owners }: DefinitionUse): Refused {
  const cure = owners.length > 0 ? `Restore it, or lower or deny ${owners.join(' or ')}.` : 'Restore it.';
  return refuse(
    'unknown_reference',
    `The world uses ${quote(name)}, which is no longer among the ${section}. ${cure}`,
  );
}
