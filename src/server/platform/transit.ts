import { Injectable } from '@nestjs/common';
import { Config } from './config.js';
import { refusal } from './errors.js';
import { flagOf } from './limits.js';

/** Smaller ones are not counted, so that a kill switch gets through whatever else is in transit. */
export const LARGE_BYTES = 64 * 1024;
/** A large reply or a backup that goes unread for this long is cut off. */
export const STALLED_READER_MS = 60_000;

export type Release = () => void;

/** Counts the large requests that await their answers, and the large replies that await their readers. */
@Injectable()
export class Transit {
  #bytes = 0;

  constructor(private readonly config: Config) {}

  /** One always fits, however large. */
  admit(bytes: number): Release | undefined {
    const limit = this.config.limits.maxTransitBytes;
    if (bytes > LARGE_BYTES && this.#bytes > 0 && this.#bytes + bytes > limit) {
      throw refusal(
        'rate_limited',
        `Large requests and unread replies may take ${limit} bytes together (${flagOf('maxTransitBytes')}). Try again shortly.`,
      );
    }
    return this.count(bytes);
  }

  /** For what cannot be refused any more. */
  count(bytes: number): Release | undefined {
    if (bytes <= LARGE_BYTES) return undefined;
    let held = bytes;
    this.#bytes += held;
    return () => {
      this.#bytes -= held;
      held = 0;
    };
  }
}
