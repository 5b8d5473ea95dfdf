import { Injectable } from '@nestjs/common';
import { RECORDING_FORMAT, RECORDING_VERSION } from '../../../engine/recording/recording.js';
import { Config } from '../../platform/config.js';
import { refusal } from '../../platform/errors.js';
import { Log } from '../../platform/log.js';
import { RecordingStore, type PartRow, type RecordingRow } from './recording-store.js';

const KEPT_MS = 24 * 3_600_000;
const PRUNE_EVERY_MS = 3_600_000;
const WRITE_EVERY_MS = 1000;

interface Reel {
  fence?: number | undefined;
  readonly row: RecordingRow;
  /** Steps that are not on disk yet. */
  readonly unwritten: { readonly start: number; readonly step: string }[];
}

/** Keeps what recorded worlds report. It is stored about once a second, and no command waits for that. */
@Injectable()
export class Recordings {
  readonly #kept = new Map<string, Reel>();
  /** Of worlds that are being made. One that fails must not replace the recording of an earlier namesake. */
  readonly #drafts = new Map<string, Reel>();
  /** Oldest first. */
  readonly #ended = new Set<Reel>();
  readonly #changed = new Set<Reel>();
  /** With their fences. */
  readonly #dropped = new Map<string, number | undefined>();
  #writing: Promise<void> = Promise.resolve();
  #nextWrite: NodeJS.Timeout | undefined;
  #pruning: NodeJS.Timeout | undefined;

  constructor(
    private readonly config: Config,
    private readonly log: Log,
    private readonly store: RecordingStore,
  ) {}

  /** The recordings of worlds that did not outlive the last server end now. */
  async open(storedWorlds: ReadonlySet<string>): Promise<void> {
    for (const row of this.store.isShared ? [] : await this.store.list()) {
      const reel = { row, unwritten: [] };
      this.#kept.set(row.world, reel);
      if (row.endedAtMs > 0) this.#ended.add(reel);
    }
    for (const world of this.#kept.keys()) if (!storedWorlds.has(world)) this.end(world);
    this.#prune();
    const prune = (): void =>
      this.store.isShared ? this.log.watch(this.#pruneShared(), 'pruning recordings') : this.#prune();
    this.#pruning = setInterval(prune, PRUNE_EVERY_MS).unref();
  }

  /** In a cluster: goes on with the stored recording, if any, of a world that this process has been given. */
  async resume(world: string, fence: number): Promise<void> {
    const row = this.#kept.has(world) ? null : await this.store.find(world);
    if (row?.endedAtMs === 0 && !this.#kept.has(world)) this.#kept.set(world, { row, unwritten: [], fence });
  }

  /** In a cluster: ends a recording, and stores it for any process to read. */
  async conclude(world: string): Promise<void> {
    const hasOne = this.#kept.has(world);
    this.end(world);
    if (!hasOne) return;
    await this.#flush();
    this.forget(world);
    await this.#pruneShared();
  }

  /** What is not stored yet is lost, as in a crash. */
  forget(world: string): void {
    const reel = this.#kept.get(world);
    this.#drafts.delete(world);
    this.#kept.delete(world);
    if (!reel) return;
    this.#ended.delete(reel);
    this.#changed.delete(reel);
  }

  async close(): Promise<void> {
    clearInterval(this.#pruning);
    await this.#flush().catch((error: unknown) => this.log.explain(error));
  }

  /** Null says that the world's worker has stopped recording. */
  append(world: string, step: string | null): void {
    const reel = this.#running(world) ?? this.#drafts.get(world) ?? this.#draft(world);
    const { row } = reel;
    if (row.truncated) return;
    const bytes = row.bytes + Buffer.byteLength(step ?? '');
    if (step === null || bytes > this.config.limits.maxRecordingBytes) row.truncated = 1;
    else {
      reel.unwritten.push({ start: row.bytes, step });
      row.bytes = bytes;
    }
    if (!this.#drafts.has(world)) this.#touch(reel);
  }

  /** The world has opened well. */
  keep(world: string, fence: number | undefined): void {
    const reel = this.#drafts.get(world);
    if (!reel) return;
    this.#drafts.delete(world);
    this.#drop(world, fence);
    this.#kept.set(world, Object.assign(reel, { fence }));
    this.#touch(reel);
  }

  end(world: string): void {
    this.#drafts.delete(world);
    const reel = this.#running(world);
    if (!reel) return;
    reel.row.endedAtMs = Date.now();
    this.#ended.add(reel);
    this.#touch(reel);
    this.#prune();
  }

  /** As JSON. */
  async read(world: string): Promise<string> {
    this.#prune();
    const reel = this.#kept.get(world) ?? (await this.#readShared(world));
    if (!reel) {
      throw refusal(
        'not_found',
        `There is no recording of a world "${world}". One is kept for a world made with "record": true, until a day after it ends.`,
      );
    }
    const { row } = reel;
    const head = JSON.stringify({
      format: RECORDING_FORMAT,
      version: RECORDING_VERSION,
      world,
      startedAt: new Date(row.startedAtMs).toISOString(),
      endedAt: row.endedAtMs > 0 ? new Date(row.endedAtMs).toISOString() : null,
      truncated: row.truncated === 1,
    });
    // What a full disk refuses is read from memory.
    await this.#flush().catch(() => undefined);
    const [unwritten] = toParts(reel);
    const stored = await this.store.readSteps(world, unwritten?.start ?? row.bytes);
    return `${head.slice(0, -1)},"steps":[${[stored, unwritten?.steps].filter(Boolean).join()}]}`;
  }

  async #readShared(world: string): Promise<Reel | undefined> {
    const row = this.store.isShared ? await this.store.find(world) : null;
    const isKept = row && (row.endedAtMs === 0 || row.endedAtMs + KEPT_MS > Date.now());
    return isKept ? { row, unwritten: [] } : undefined;
  }

  #pruneShared(): Promise<void> {
    return this.store.prune(Date.now() - KEPT_MS, this.config.limits.maxEndedRecordings);
  }

  #running(world: string): Reel | undefined {
    const reel = this.#kept.get(world);
    return reel?.row.endedAtMs === 0 ? reel : undefined;
  }

  #draft(world: string): Reel {
    const row: RecordingRow = { world, startedAtMs: Date.now(), endedAtMs: 0, bytes: 0, truncated: 0 };
    const reel = { row, unwritten: [] };
    this.#drafts.set(world, reel);
    return reel;
  }

  #prune(): void {
    for (const { row } of this.#ended) {
      const isExpired = row.endedAtMs + KEPT_MS <= Date.now();
      if (!isExpired && this.#ended.size <= this.config.limits.maxEndedRecordings) return;
      this.#drop(row.world);
    }
  }

  #drop(world: string, fence?: number): void {
    if (!this.#kept.has(world) && !this.store.isShared) return;
    this.forget(world);
    this.#dropped.set(world, fence);
    this.#writeSoon();
  }

  #touch(reel: Reel): void {
    this.#changed.add(reel);
    this.#writeSoon();
  }

  #writeSoon(): void {
    this.#nextWrite ??= setTimeout(
      () => this.log.watch(this.#flush(), 'storing recordings'),
      WRITE_EVERY_MS,
    ).unref();
  }

  #flush(): Promise<void> {
    clearTimeout(this.#nextWrite);
    this.#nextWrite = undefined;
    return (this.#writing = this.#writing.catch(() => undefined).then(() => this.#write()));
  }

  /** What the database refuses stays in memory for the next write, so a recording never has a gap. */
  async #write(): Promise<void> {
    const [dropped, reels] = [[...this.#dropped], [...this.#changed]];
    if (dropped.length + reels.length === 0) return;
    this.#dropped.clear();
    this.#changed.clear();
    const counts = reels.map(({ unwritten }) => unwritten.length);
    try {
      await this.store.write(
        dropped.map(([world, fence]) => ({ world, fence })),
        reels.map((reel) => ({
          world: reel.row.world,
          fence: reel.fence,
          row: { ...reel.row },
          parts: toParts(reel),
        })),
      );
    } catch (error) {
      for (const [world, fence] of dropped) if (!this.#dropped.has(world)) this.#dropped.set(world, fence);
      for (const reel of reels) if (this.#kept.get(reel.row.world) === reel) this.#changed.add(reel);
      this.#writeSoon();
      throw error;
    }
    reels.forEach(({ unwritten }, index) => unwritten.splice(0, counts[index]));
  }
}

function toParts({ row: { world }, unwritten }: Reel): PartRow[] {
  const [first] = unwritten;
  return first ? [{ world, start: first.start, steps: unwritten.map(({ step }) => step).join() }] : [];
}
