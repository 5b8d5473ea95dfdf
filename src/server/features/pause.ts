import type { Pauser } from '../../protocol/features.js';

interface Entry {
  timeoutSeconds: number;
  timer?: NodeJS.Timeout;
}

/** One feature's pausers. Their time runs only during a deactivation, and from its start. */
export class Pause {
  readonly #entries = new Map<string, Entry>();
  readonly #waiters: (() => void)[] = [];
  #startedAtMs: number | undefined;
  #isOverruled = false;

  constructor(private readonly onChange: () => void) {}

  get pausers(): Pauser[] {
    return Array.from(this.#entries, ([tag, { timeoutSeconds }]) => ({ tag, timeoutSeconds }));
  }

  get isCounting(): boolean {
    return this.#startedAtMs !== undefined;
  }

  has(tag: string): boolean {
    return this.#entries.has(tag);
  }

  /** Returns the function that removes this pauser, and never a later one with the same tag. */
  put(tag: string, timeoutSeconds: number): () => void {
    const earlier = this.#entries.get(tag);
    const entry = earlier ?? { timeoutSeconds };
    if (earlier?.timeoutSeconds !== timeoutSeconds) {
      entry.timeoutSeconds = timeoutSeconds;
      this.#entries.set(tag, entry);
      this.#setTimer(tag);
      this.onChange();
    }
    return () => {
      if (this.#entries.get(tag) === entry) this.remove(tag);
    };
  }

  remove(tag: string): void {
    clearTimeout(this.#entries.get(tag)?.timer);
    if (!this.#entries.delete(tag)) return;
    this.onChange();
    if (this.#entries.size === 0) for (const resume of this.#waiters.splice(0)) resume();
  }

  /** Makes the list what the leader says it is. */
  replace(pausers: readonly Pauser[]): void {
    for (const tag of this.#entries.keys()) if (!pausers.some((each) => each.tag === tag)) this.remove(tag);
    for (const { tag, timeoutSeconds } of pausers) this.put(tag, timeoutSeconds);
  }

  /** Ends the wait and keeps the pausers, for the next leader to count. */
  abandon(): void {
    this.stopCounting();
    for (const resume of this.#waiters.splice(0)) resume();
  }

  /** While overruled, a deactivation uses up every pauser at once. */
  overrule(isOverruled: boolean): void {
    if (isOverruled === this.#isOverruled) return;
    this.#isOverruled = isOverruled;
    for (const tag of this.#entries.keys()) this.#setTimer(tag);
  }

  startCounting(): void {
    if (this.isCounting) return;
    this.#startedAtMs = performance.now();
    for (const tag of this.#entries.keys()) this.#setTimer(tag);
    if (this.#entries.size > 0) this.onChange();
  }

  /** Resolves once no pauser is left. */
  waitOut(): Promise<void> {
    return this.#entries.size === 0 ? Promise.resolve() : new Promise((resume) => this.#waiters.push(resume));
  }

  /** A pauser that is still here came too late for this deactivation, and waits for the next. */
  stopCounting(): void {
    this.#startedAtMs = undefined;
    for (const { timer } of this.#entries.values()) clearTimeout(timer);
  }

  #setTimer(tag: string): void {
    const entry = this.#entries.get(tag);
    if (!entry || this.#startedAtMs === undefined) return;
    clearTimeout(entry.timer);
    const leftMs = this.#startedAtMs + entry.timeoutSeconds * 1000 - performance.now();
    entry.timer = setTimeout(() => this.remove(tag), this.#isOverruled ? 0 : Math.max(0, leftMs));
  }
}
