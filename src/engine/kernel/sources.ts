import * as z from 'zod';
import { Emitter } from './emitter.js';

/** In a record: the action that added it, or null when a command did. */
export const sourceSchema = z.int().nullable();

export type Source = z.output<typeof sourceSchema>;

/** Who an action belongs to. */
export type Origin = { readonly feature?: string; readonly experience?: string };

/** Who added what. Each layer stamps its records with the current source, and drops them when that is released. */
export class Sources {
  readonly released = new Emitter<number>();
  readonly #origins = new Map<number, Origin>();
  #current: Source = null;

  get current(): Source {
    return this.#current;
  }

  originOf(source: Source): Origin {
    return (source !== null && this.#origins.get(source)) || {};
  }

  label(source: number, origin: Origin): void {
    this.#origins.set(source, origin);
  }

  /** Whatever `add` adds belongs to this source. */
  as<Value>(source: number, add: () => Value): Value {
    this.#current = source;
    try {
      return add();
    } finally {
      this.#current = null;
    }
  }

  release(source: number): void {
    this.released.emit(source);
    this.#origins.delete(source);
  }
}
