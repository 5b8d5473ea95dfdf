import { Injectable } from '@nestjs/common';
import { ContentLibrary } from '../../content/library.js';
import { ACTOR_CLASSES, actorClassTree } from '../../engine/actors/actor-classes.js';
import { didYouMean, foldName } from '../../engine/kernel/names.js';
import type { Snapshot } from '../../protocol/streams.js';
import { EventStreams, requireSendable } from '../events/event-streams.js';
import { Config } from '../platform/config.js';
import { refusal, unwrap } from '../platform/errors.js';
import { WorldDoor } from './world-door.js';
import { Worlds } from './worlds.js';

/** Offers each running world's events as the stream `worlds/<id>`. */
@Injectable()
export class WorldStreams {
  constructor(
    private readonly library: ContentLibrary,
    config: Config,
    worlds: Worlds,
    door: WorldDoor,
    streams: EventStreams,
  ) {
    streams.addFamily('worlds/', (id, { actors, actorClass }, caller) => {
      const { run } = worlds.require(id);
      // The check would tell a player of classes whose features are off.
      if (actorClass !== undefined && !caller.player) this.#requireClass(actorClass);
      return {
        history: run.history,
        async snapshot() {
          const { answer, position } = await door.ask(id, { type: 'getScene', actors, actorClass }, caller);
          const text = unwrap(answer) ?? '';
          // Before it is parsed, which for a huge world would hold up the control plane.
          requireSendable(text, config.limits);
          return { value: JSON.parse(text) as Snapshot, position };
        },
      };
    });
  }

  /** A misspelt class would otherwise give a stream that stays silent. */
  #requireClass(actorClass: string): void {
    const known = [...actorClassTree.declarations, ...(this.library.definitions(ACTOR_CLASSES) ?? [])].map(
      ({ name }) => name,
    );
    if (known.some((name) => foldName(name) === foldName(actorClass))) return;
    throw refusal(
      'unknown_reference',
      `There is no actor class "${actorClass}".${didYouMean(actorClass, known)}`,
    );
  }
}
