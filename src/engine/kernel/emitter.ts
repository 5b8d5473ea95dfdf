export type StopListening = () => void;

interface Place<Value> {
  listener: ((value: Value) => void) | undefined;
}

/** One typed event, with listeners that can be added and removed in constant time. */
export class Emitter<Value = void> {
  readonly #places = new Set<Place<Value>>();

  listen(listener: (value: Value) => void): StopListening {
    const place: Place<Value> = { listener };
    this.#places.add(place);
    return () => {
      // V8 keeps what a busy Set once held until a full collection, and a listener may hold a whole request.
      place.listener = undefined;
      this.#places.delete(place);
    };
  }

  emit(value: Value): void {
    for (const { listener } of this.#places) listener?.(value);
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
