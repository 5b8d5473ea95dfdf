export type StopListening = () => void;

/** One typed event, with listeners that can be added and removed in constant time. */
export class Emitter<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  listen(listener: (value: Value) => void): StopListening {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of this.#listeners) listener(value);
  }
}

export interface Changes {
  listen(listener: () => void): StopListening;
}

export function anyOf(...sources: readonly Changes[]): Changes {
  return {
    listen(listener) {
      const stops = sources.map((source) => source.listen(listener));
      return () => stops.forEach((stop) => stop());
    },
  };
}
