import type * as z from 'zod';
import type { Kernel } from '../kernel/kernel.js';
import type { Actor } from './actor.js';
import type { Actors } from './actors.js';

/** One layer's data on each actor. It is stored in the actor's record, and goes with it. */
export class ActorPart<Data> {
  /** Most parts are on no actor of a world, and asking for those need not go to an actor's memory. */
  #hasBeenUsed = false;

  constructor(
    kernel: Kernel,
    private readonly actors: Actors,
    private readonly name: string,
    schema: z.ZodType<Data>,
    private readonly create: () => Data,
  ) {
    for (const actor of actors.all()) {
      const saved = actor.parts[name];
      if (saved === undefined) continue;
      this.#hasBeenUsed = true;
      actor.parts[name] = kernel.records.check(schema, saved, ['actors', actor.id, 'parts', name]);
    }
  }

  /** For reading only. */
  get(actor: Actor): Data | undefined {
    return this.#hasBeenUsed ? (actor.parts[this.name] as Data | undefined) : undefined;
  }

  /** For changing: it makes the data if need be, and marks the actor to be stored. */
  edit(actor: Actor): Data {
    this.actors.touch(actor);
    this.#hasBeenUsed = true;
    return (actor.parts[this.name] ??= this.create()) as Data;
  }

  set(actor: Actor, data: Data): void {
    this.actors.touch(actor);
    this.#hasBeenUsed = true;
    actor.parts[this.name] = data;
  }

  clear(actor: Actor): void {
    if (this.get(actor) === undefined) return;
    this.actors.touch(actor);
    Reflect.deleteProperty(actor.parts, this.name);
  }
}
