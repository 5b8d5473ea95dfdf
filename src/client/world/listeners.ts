export type StopListening = () => void;

/** Named events, each with its own type of value. */
export class Listeners<Events> {
  readonly #byName = new Map<keyof Events, Set<(value: never) => void>>();

  add<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): StopListening {
    const listeners = this.#byName.get(name) ?? new Set();
    this.#byName.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** What a listener throws is raised apart, so that it cannot leave a batch half applied. */
  tell<Name extends keyof Events>(name: Name, value: Events[Name]): void {
    for (const listener of this.#byName.get(name) ?? []) {
      try {
        listener(value as never);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
