import type { Actor } from '../actors/actor.js';
import type { WorldEvent } from '../kernel/kernel.js';
import { describeThrown, valueOf, type Result } from '../kernel/result.js';
import type { Vector } from '../spatial/transform.js';
import type { WorldSnapshot } from '../world/snapshot.js';
import type { World } from '../world/world.js';

/** A larger answer is a view, whose changes the events have already told. */
const LONGEST_VALUE = 512;

/** Watches what a world does. Recording and replay both use it, so that they see alike. */
export class Witness {
  #events: string[] = [];
  #fields: string[] = [];
  #size = 0;
  #locations = new Map<string, Vector>();

  /** Of what it has seen since the last `takeOutcome`, in characters. */
  get size(): number {
    return this.#size;
  }

  seeEvent(event: WorldEvent): void {
    const text = JSON.stringify(event);
    this.#events.push(text);
    this.#size += text.length;
  }

  seeResult(result: Result<unknown>): void {
    const text = JSON.stringify(result);
    this.#fields.push(`"result":${result.ok && text.length > LONGEST_VALUE ? '{"ok":true}' : text}`);
  }

  seeThrown(thrown: unknown): void {
    this.#fields.push(`"thrown":${JSON.stringify(describeThrown(thrown))}`);
  }

  /** Movement and random numbers make no events, so they are looked at. */
  look(world: World): void {
    const { header, records } = valueOf(world.read({ type: 'getSnapshot' })) as WorldSnapshot;
    const locations = new Map((records.actors as readonly Actor[]).map(({ id, location }) => [id, location]));
    const moved = [...locations].filter(([id, { x, y, z }]) => {
      const last = this.#locations.get(id);
      return last?.x !== x || last.y !== y || last.z !== z;
    });
    this.#locations = locations;
    this.#fields.push(
      `"moved":${JSON.stringify(Object.fromEntries(moved))}`,
      `"random":${JSON.stringify(header.random)}`,
    );
  }

  /** As JSON. */
  takeOutcome(): string {
    const events = this.#events.length > 0 ? [`"events":[${this.#events.join()}]`] : [];
    const text = `{${[...events, ...this.#fields].join()}}`;
    [this.#events, this.#fields, this.#size] = [[], [], 0];
    return text;
  }
}
