import { Injectable } from '@nestjs/common';
import { Emitter } from '../../engine/kernel/emitter.js';
import type { EventChunk } from './threads/messages.js';

/** Tells the control plane of actors and worlds that have gone for good. */
@Injectable()
export class Departures {
  readonly ofActors = new Emitter<{ readonly world: string; readonly actor: string }>();
  readonly ofWorlds = new Emitter<string>();

  /** A world has come to this process, or left it, so its actors may have gone unseen. */
  readonly ofOwners = new Emitter<string>();

  findIn(world: string, { types, actors }: EventChunk): void {
    for (let index = -1; (index = types.indexOf('actor.destroyed', index + 1)) >= 0;)
      this.ofActors.emit({ world, actor: actors[index] ?? '' });
  }
}
