import { Injectable } from '@nestjs/common';
import type * as z from 'zod';
import type { initStatesQuerySchema } from '../../protocol/worlds/init-states.js';
import { createFilter } from '../events/event-filter.js';
import { unwrap } from '../platform/errors.js';
import { Lifetime } from '../platform/lifetime.js';
import { Worlds } from '../worlds/worlds.js';

/** Whatever can change an actor's init states, or end the actor. */
const TELLING_TYPES = ['init-state.changed', 'implementer.*', 'component.*', 'actor.destroyed'];

@Injectable()
export class InitStateWaits {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly worlds: Worlds,
  ) {}

  /** Asks the world again each time that its stream has news of the actor. */
  async ask(
    world: string,
    actor: string,
    { wait, ...query }: z.output<typeof initStatesQuerySchema>,
  ): Promise<{ reached: boolean }> {
    const { run } = this.worlds.require(world);
    const { history } = run;
    const filter = createFilter({ types: TELLING_TYPES, actors: [actor] });
    const deadlineMs = performance.now() + wait * 1000;
    for (;;) {
      const outcome = await run.ask({ op: 'read', query: { type: 'getInitStates', actor, ...query } });
      const progress = JSON.parse(unwrap(outcome.answer) ?? '') as { reached: boolean };
      let { position } = outcome;
      const hasNews = (): boolean => {
        if (history.ending || position < history.tail) return true;
        const read = history.read(position, filter, 1);
        position = read.position;
        return read.events.length > 0;
      };
      const secondsLeft = (deadlineMs - performance.now()) / 1000;
      if (progress.reached || secondsLeft <= 0 || this.lifetime.isStopping) return progress;
      // It asks once more when time is up, since `waitingFor` changes without any of these events.
      await this.lifetime.waitFor(hasNews, history.appended, secondsLeft);
    }
  }
}
