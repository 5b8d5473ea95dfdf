import { Worker } from 'node:worker_threads';
import { describeThrown } from '../../../engine/kernel/result.js';
import { Gauges } from './gauges.js';
import type { FromWorker, Parcel, ToWorker, WorkerSettings } from './messages.js';

const WATCH_MS = 250;
const READING_MS = 4;

export interface WorkerListener {
  onMessage(message: FromWorker): void;
  /** The thread is gone. `culprit` is the handle of the world that it was running, or 0. */
  onLoss(cause: string, culprit: number): void;
}

/** One worker thread, as the control plane sees it: batched messages both ways, and a watchdog. */
export class WorldWorker {
  readonly #thread: Worker;
  readonly #gauges: Gauges;
  readonly #watchdog: NodeJS.Timeout;
  readonly #inbox: Parcel[] = [];
  #outbox: ToWorker[] = [];
  #lastBeats = 0;
  #quietChecks = 0;
  #stallCause: string | undefined;
  #isEnded = false;

  constructor(
    settings: WorkerSettings,
    private readonly maxStallSeconds: number,
    private readonly listener: WorkerListener,
  ) {
    this.#gauges = new Gauges(settings.gauges, settings.slot);
    this.#thread = new Worker(new URL('../worker/main.js', import.meta.url), { workerData: settings });
    let crash: string | undefined;
    this.#thread
      .on('message', (parcel: Parcel) => this.#inbox.push(parcel) === 1 && setImmediate(() => this.#read()))
      .on('error', (error) => (crash = `crashed: ${describeThrown(error)}`))
      .on('exit', () => this.#lose(this.#stallCause ?? crash ?? 'exited'));
    this.#watchdog = setInterval(() => this.#watch(), WATCH_MS);
  }

  send(message: ToWorker): void {
    if (this.#outbox.push(message) > 1) return;
    setImmediate(() => {
      if (!this.#isEnded) this.#thread.postMessage(this.#outbox);
      this.#outbox = [];
    });
  }

  end(): void {
    this.#isEnded = true;
    clearInterval(this.#watchdog);
    void this.#thread.terminate();
  }

  /** A few milliseconds at a time, so that a flood of events cannot delay the control plane. */
  #read(): void {
    const endMs = performance.now() + READING_MS;
    for (let parcel; performance.now() < endMs && (parcel = this.#inbox.shift());) this.#deliver(parcel);
    if (this.#inbox.length > 0) setImmediate(() => this.#read());
  }

  #deliver({ messages, kilobytes }: Parcel): void {
    this.#gauges.add('unreadKilobytes', -kilobytes);
    for (const message of messages) this.listener.onMessage(message);
  }

  /** It counts checks, not time, so a machine that was suspended is not taken for a stall. */
  #watch(): void {
    const beats = this.#gauges.get('beats');
    // A thread that has not beaten yet is still starting.
    this.#quietChecks = beats === this.#lastBeats && beats !== 0 ? this.#quietChecks + 1 : 0;
    this.#lastBeats = beats;
    if (this.#quietChecks * WATCH_MS < this.maxStallSeconds * 1000) return;
    clearInterval(this.#watchdog);
    this.#stallCause = `was stuck for ${this.maxStallSeconds} s (--max-stall-seconds)`;
    void this.#thread.terminate();
  }

  #lose(cause: string): void {
    if (this.#isEnded) return;
    this.end();
    for (const parcel of this.#inbox.splice(0)) this.#deliver(parcel);
    const culprit = this.#gauges.get('busyHandle');
    this.#gauges.clear();
    this.listener.onLoss(cause, culprit);
  }
}
