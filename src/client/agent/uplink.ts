import type { Desired } from '../../protocol/fleet.js';
import type { Api, Using } from '../api.js';
import { isTransient } from '../errors.js';
import { backoffMs } from '../retry.js';
import { DEFAULT_RETRY } from '../settings.js';
import { sleep } from '../signals.js';
import type { FeatureReport } from './local-features.js';

const DEFAULT_TTL_SECONDS = 60;
const POLL_SECONDS = 25;
const REPORTS_IN_A_TTL = 3;
const LEAVING_MS = 3000;

// The loops here do their own retrying, with what is true by then. A report is whole, so repeating it does no harm.
const ONCE = { retry: { attempts: 1 }, idempotencyKey: null } as const;

export type AgentApi = Using<Api, 'putAgent' | 'getDesired' | 'deleteAgent'>;

export interface UplinkOptions {
  readonly id: string;
  readonly bootId: string;
  readonly labels?: Readonly<Record<string, string>> | undefined;
  /** The server calls it stale after this long without a report; 60 by default. */
  readonly ttlSeconds?: number | undefined;
  /** Called with the error when reports stop getting through, and with nothing when they do again. */
  readonly onContact?: (error: Error | undefined) => void;
}

interface Local {
  report(): Record<string, FeatureReport>;
  follow(desired: Desired): void;
}

/** An agent's two conversations with the server: its reports, and the long poll for what is desired. */
export class Uplink {
  readonly ready: Promise<void>;
  readonly #stopping = new AbortController();
  readonly #givingUp = new AbortController();
  #lastReport: Promise<Desired> | undefined;
  #rest = new AbortController();
  #poll = new AbortController();
  #version: string | undefined;
  #isCutOff = false;

  constructor(
    private readonly api: AgentApi,
    private readonly options: UplinkOptions,
    private readonly local: Local,
  ) {
    this.ready = this.#register();
  }

  reportSoon(): void {
    this.#rest.abort();
  }

  async leave(): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    for (const controller of [this.#stopping, this.#rest, this.#poll]) controller.abort();
    // A report that arrived after the deletion would register the agent again.
    const timer = setTimeout(() => this.#givingUp.abort(), LEAVING_MS);
    const answer = await this.#lastReport?.catch(() => undefined);
    clearTimeout(timer);
    if (!answer && this.#version === undefined) return;
    // If this fails, the server drops the agent by itself.
    await this.api
      .deleteAgent({ id: this.options.id }, { ...ONCE, timeoutMs: LEAVING_MS })
      .catch(() => undefined);
  }

  async #register(): Promise<void> {
    const desired = await this.#reportUntilHeard(isTransient);
    if (!desired) return;
    this.#follow(desired);
    void this.#keepReporting();
    void this.#keepPolling();
  }

  /** Each report holds everything, so it also registers an agent that the server has dropped. */
  async #reportUntilHeard(mayPass: (error: unknown) => boolean): Promise<Desired | undefined> {
    const { signal } = this.#stopping;
    const { id, bootId, labels = {}, ttlSeconds = DEFAULT_TTL_SECONDS } = this.options;
    for (let failures = 1; !signal.aborted; failures += 1) {
      try {
        const report = { id, bootId, labels, ttlSeconds, features: this.local.report() };
        this.#lastReport = this.api.putAgent(report, { ...ONCE, signal: this.#givingUp.signal });
        const desired = await this.#lastReport;
        this.#noteContact(undefined);
        return desired;
      } catch (error) {
        if (signal.aborted) break;
        if (!mayPass(error)) throw error;
        this.#noteContact(error as Error);
        await pause(backoffMs(DEFAULT_RETRY, failures), signal);
      }
    }
    return undefined;
  }

  async #keepReporting(): Promise<void> {
    const restMs = ((this.options.ttlSeconds ?? DEFAULT_TTL_SECONDS) * 1000) / REPORTS_IN_A_TTL;
    while (!this.#stopping.signal.aborted) {
      this.#rest = new AbortController();
      const desired = await this.#reportUntilHeard(() => true);
      // The two answers may cross, so only the poll is followed. If it is behind, it may have died unnoticed.
      if (desired?.version !== this.#version) this.#poll.abort();
      await pause(restMs, this.#rest.signal);
    }
  }

  async #keepPolling(): Promise<void> {
    for (let failures = 0; !this.#stopping.signal.aborted;) {
      const { signal } = (this.#poll = new AbortController());
      try {
        const query = { id: this.options.id, version: this.#version, wait: POLL_SECONDS };
        const desired = await this.api.getDesired(query, { ...ONCE, signal });
        failures = 0;
        if (desired.version !== this.#version) this.#follow(desired);
      } catch {
        if (signal.aborted) continue;
        // A report registers it again, or tells what is wrong.
        this.reportSoon();
        await pause(backoffMs(DEFAULT_RETRY, (failures += 1)), signal);
      }
    }
  }

  #follow(desired: Desired): void {
    this.#version = desired.version;
    this.local.follow(desired);
  }

  #noteContact(error: Error | undefined): void {
    if (this.#isCutOff === Boolean(error)) return;
    this.#isCutOff = Boolean(error);
    // Apart from the loops, which a listener that throws must not end.
    queueMicrotask(() => this.options.onContact?.(error));
  }
}

/** Ends early, and quietly, when the signal aborts. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, signal).catch(() => undefined);
}
