import { hashCode } from '../../../content/code/hash-code.js';
import { createImporter, type Importer } from '../../../content/code/importer.js';
import { runCode } from '../../../content/code/run-code.js';
import { formatDiagnostic } from '../../../content/diagnostics.js';
import { ProjectFolder } from '../../../content/files/project-folder.js';
import { QUIET_SITUATION } from '../../../engine/actions/situation.js';
import type { Owner } from '../../../engine/kernel/owner.js';
import { WorldContent } from '../../../engine/kernel/world-content.js';
import { STOCK_TYPES } from '../../../engine/world/stock.js';
import type { Gauges } from '../threads/gauges.js';
import type { ToWorker, Update, WorkerSettings } from '../threads/messages.js';
import { HostedWorld, type Surroundings } from './hosted-world.js';
import type { Outbox } from './outbox.js';
import { Scheduler } from './scheduler.js';

/** A worker's worlds, and its copy of the content. Messages take effect strictly in order. */
export class WorldThread implements Surroundings {
  readonly content = new WorldContent();
  readonly limits: WorkerSettings['limits'];
  situation = QUIET_SITUATION;
  readonly #worlds = new Map<number, HostedWorld>();
  readonly #scheduler: Scheduler;
  readonly #project: ProjectFolder;
  readonly #importer: Importer;
  #isFlushingAll = false;

  constructor(
    { limits, projectRoot }: WorkerSettings,
    readonly outbox: Outbox,
    readonly gauges: Gauges,
  ) {
    this.limits = limits;
    this.#scheduler = new Scheduler(outbox, () => this.#reportIfAllFlushed());
    this.#project = new ProjectFolder(projectRoot, limits);
    this.#importer = createImporter(limits.maxFileBytes);
    this.content.setTypes(null, STOCK_TYPES);
  }

  async receive(messages: readonly ToWorker[]): Promise<void> {
    for (const message of messages) {
      if (message.op === 'update') await this.#update(message.update);
      else if (message.op === 'flushAll') this.#flushAll();
      else this.#pass(message);
    }
  }

  wake(world: HostedWorld): void {
    this.#scheduler.wake(world);
  }

  forget(world: HostedWorld): void {
    this.#worlds.delete(world.handle);
    this.#scheduler.forget(world);
  }

  #pass(message: Extract<ToWorker, { handle: number }>): void {
    if (message.op === 'open') this.#worlds.set(message.handle, new HostedWorld(message.handle, this));
    const world = this.#worlds.get(message.handle);
    if ('request' in message) world?.accept(message, message.request);
    else if (message.op === 'held') world?.onHeld(message.failure);
    else if (message.op === 'flushed') world?.onFlushed();
    else world?.close();
  }

  async #update({ revision, discovered, definitions, code, situation }: Update): Promise<void> {
    const { content } = this;
    for (const [owner, path] of code) if (path !== undefined) await this.#import(owner, path);
    if (discovered) content.setDiscovered(discovered);
    for (const [owner, set] of definitions) if (set) content.setDefinitions(owner, set);
    this.situation = situation ?? this.situation;
    if (situation) this.#reconcile(() => true);

    for (const [owner, set] of definitions) if (!set) content.setDefinitions(owner, undefined);
    // An experience lives in its feature's definitions, which come and go without the feature ever being active.
    if (definitions.length > 0) this.#reconcile((world) => world.holdsFeatures);
    for (const [owner, path] of code) if (path === undefined) content.setTypes(owner, {});
    this.outbox.post({ op: 'updated', revision });
  }

  #reconcile(isAffected: (world: HostedWorld) => boolean): void {
    for (const world of this.#worlds.values()) if (isAffected(world)) world.reconcile();
  }

  async #import(owner: Owner, path: string): Promise<void> {
    const additions = await runCode(this.#project, this.#importer, path, owner);
    this.content.setTypes(owner, additions.ok ? additions.value.types : {}, hashCode(this.#project, path));
    if (!additions.ok) this.outbox.post({ op: 'warning', message: formatDiagnostic(additions.error) });
  }

  #flushAll(): void {
    this.#isFlushingAll = true;
    for (const world of this.#worlds.values()) world.requestFlush();
    this.#reportIfAllFlushed();
  }

  #reportIfAllFlushed(): void {
    if (!this.#isFlushingAll || [...this.#worlds.values()].some((world) => !world.isFlushed)) return;
    this.#isFlushingAll = false;
    this.outbox.post({ op: 'flushedAll' });
  }
}
