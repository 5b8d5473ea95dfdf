import type { World } from '../../../engine/world/world.js';
import type { Flush, Reply, StoredRow } from '../threads/messages.js';

/** Gathers what a durable world has changed. One flush is under way at a time, so the writes meanwhile share the next. */
export class Flusher {
  readonly #replies: Reply[] = [];
  #storedHeader: string | undefined;
  #isUnderWay = false;
  #isDue = false;

  constructor(
    private readonly world: World,
    private readonly send: (flush: Flush, bytes: number) => void,
  ) {}

  get isIdle(): boolean {
    return !this.#isUnderWay && !this.#isDue;
  }

  /** Whether writes have run that no flush has taken yet. */
  get holdsReplies(): boolean {
    return this.#replies.length > 0;
  }

  /** With a reply, that is held back until the flush is on disk. */
  request(reply?: Reply): void {
    if (reply) this.#replies.push(reply);
    this.#isDue = true;
  }

  confirm(): void {
    this.#isUnderWay = false;
  }

  /** Only between requests, so that a crash never leaves part of a batch stored without its receipt. */
  flushIfDue(): void {
    if (!this.#isDue || this.#isUnderWay) return;
    this.#isDue = false;
    const written: StoredRow[] = [];
    const deleted: string[] = [];
    for (const { kind, id, record } of this.world.takeChanges()) {
      if (record) written.push({ key: `${kind}:${id}`, data: JSON.stringify(record) });
      else deleted.push(`${kind}:${id}`);
    }
    const header = JSON.stringify(this.world.header);
    const hasChanged = header !== this.#storedHeader || written.length + deleted.length > 0;
    if (!hasChanged && this.#replies.length === 0) return;
    this.#storedHeader = header;
    this.#isUnderWay = true;
    const bytes = written.reduce((sum, { data }) => sum + data.length, header.length);
    this.send(
      { header: hasChanged ? header : undefined, written, deleted, replies: this.#replies.splice(0) },
      bytes,
    );
  }
}
