import { actorLineage } from '../../../engine/actors/actor-classes.js';
import type { WorldEvent } from '../../../engine/kernel/kernel.js';
import { foldName } from '../../../engine/kernel/names.js';
import type { WorldContent } from '../../../engine/kernel/world-content.js';
import type { Sight } from '../../../engine/players/replication.js';
import { packCircle } from '../../events/circle.js';
import type { EventChunk } from '../threads/messages.js';

const CHUNK_BYTES = 128 * 1024;

/** Numbers a world's events, and turns them into text here so that the control plane need not. */
export class EventPacker {
  #chunk: EventChunk | undefined;
  #bytes = 0;
  #seq = 0;
  #at = '';

  constructor(
    private readonly content: WorldContent,
    private readonly send: (chunk: EventChunk, bytes: number) => void,
  ) {}

  add({ type, time, data }: WorldEvent, sight: Sight, actorClass = ''): void {
    if (!this.#chunk) {
      this.#chunk = {
        texts: [],
        types: [],
        features: [],
        actors: [],
        classes: [],
        viewers: [],
        insiders: [],
        lineages: new Map(),
      };
      this.#at = new Date().toISOString();
    }
    const chunk = this.#chunk;
    const text = JSON.stringify({ seq: (this.#seq += 1), type, at: this.#at, time, data });
    chunk.texts.push(text);
    chunk.types.push(type);
    chunk.features.push(typeof data.feature === 'string' ? data.feature : '');
    chunk.actors.push(typeof data.actor === 'string' ? data.actor : '');
    chunk.classes.push(actorClass);
    chunk.viewers.push(packCircle(sight.viewers));
    chunk.insiders.push(packCircle(sight.insiders));
    if (actorClass !== '' && !chunk.lineages.has(actorClass)) {
      chunk.lineages.set(actorClass, actorLineage(this.content, actorClass).names.map(foldName));
    }
    this.#bytes += text.length;
    if (this.#bytes >= CHUNK_BYTES) this.flush();
  }

  flush(): void {
    if (this.#chunk) this.send(this.#chunk, this.#bytes);
    [this.#chunk, this.#bytes] = [undefined, 0];
  }
}
