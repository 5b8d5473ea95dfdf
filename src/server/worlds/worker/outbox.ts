import type { MessagePort } from 'node:worker_threads';
import type { Gauges } from '../threads/gauges.js';
import type { FromWorker, Parcel } from '../threads/messages.js';

const PARCEL_BYTES = 256 * 1024;
const MOST_UNREAD_KILOBYTES = 64 * 1024;

/** Sends a worker's messages in order, many at a time. */
export class Outbox {
  #messages: FromWorker[] = [];
  #bytes = 0;

  constructor(
    private readonly port: MessagePort,
    private readonly gauges: Gauges,
  ) {}

  /** Whether the control plane is so far behind that worlds should wait for it. */
  get isBackedUp(): boolean {
    return this.gauges.get('unreadKilobytes') > MOST_UNREAD_KILOBYTES;
  }

  post(message: FromWorker, bytes = 0): void {
    if (this.#messages.push(message) === 1) queueMicrotask(() => this.#send());
    this.#bytes += bytes;
    if (this.#bytes >= PARCEL_BYTES) this.#send();
  }

  #send(): void {
    if (this.#messages.length === 0) return;
    const parcel: Parcel = { messages: this.#messages, kilobytes: Math.ceil(this.#bytes / 1024) };
    this.gauges.add('unreadKilobytes', parcel.kilobytes);
    this.port.postMessage(parcel);
    [this.#messages, this.#bytes] = [[], 0];
  }
}
