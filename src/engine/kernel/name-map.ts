import { foldName } from './names.js';

/** A map whose keys match in any letter case and come back as they were last set. */
export class NameMap<Value> implements Iterable<[string, Value]> {
  readonly #entries = new Map<string, [string, Value]>();
  /** Names are nearly always asked for as they were set, and folding one costs more than finding it. */
  readonly #asSpelt = new Map<string, Value>();

  constructor(entries: Iterable<readonly [string, Value]> = []) {
    for (const [name, value] of entries) this.set(name, value);
  }

  get size(): number {
    return this.#entries.size;
  }

  has(name: string): boolean {
    return this.#entries.has(foldName(name));
  }

  get(name: string): Value | undefined {
    return this.#asSpelt.get(name) ?? this.#entries.get(foldName(name))?.[1];
  }

  /** The spelling under which `name` was set. */
  declaredName(name: string): string | undefined {
    return this.#entries.get(foldName(name))?.[0];
  }

  set(name: string, value: Value): void {
    this.#asSpelt.delete(this.declaredName(name) ?? name);
    this.#asSpelt.set(name, value);
    this.#entries.set(foldName(name), [name, value]);
  }

  delete(name: string): boolean {
    this.#asSpelt.delete(this.declaredName(name) ?? name);
    return this.#entries.delete(foldName(name));
  }

  names(): string[] {
    return Array.from(this.#entries.values(), ([name]) => name);
  }

  values(): Value[] {
    return Array.from(this.#entries.values(), ([, value]) => value);
  }

  [Symbol.iterator](): Iterator<[string, Value]> {
    return this.#entries.values();
  }
}
