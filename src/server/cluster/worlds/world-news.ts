import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ControlLog, together, type ControlEdit } from '../../events/control-log.js';
import { FeatureSteering } from '../../features/feature-steering.js';
import { WorldHolds } from '../../features/world-holds.js';
import { Database } from '../../platform/database/database.js';
import type { Topic } from '../../platform/database/notices.js';
import { HoldKeeper } from '../../worlds/hold-keeper.js';
import { Standings } from '../../worlds/standings.js';
import { Worlds } from '../../worlds/worlds.js';
import { Lease } from '../membership/lease.js';
import { Outbox } from '../outbox.js';
import { Placements, type Placement } from './placements.js';

/** Tells every process, and so the leader, which features each world holds and where they stand in it. */
@Injectable()
export class WorldNews implements OnApplicationBootstrap {
  /** By world: the features whose failed steps it has asked to have tried again. */
  readonly #awaited = new Map<string, readonly string[]>();
  readonly #asked: Topic<{ world: string; features: readonly string[] }>;

  constructor(
    private readonly controlLog: ControlLog,
    private readonly steering: FeatureSteering,
    private readonly holds: WorldHolds,
    private readonly keeper: HoldKeeper,
    private readonly standings: Standings,
    private readonly worlds: Worlds,
    private readonly lease: Lease,
    private readonly placements: Placements,
    database: Database,
  ) {
    this.#asked = database.notices.topic('world waits', ({ world, features }) =>
      steering.followHolds(world, holds.of(world), features),
    );
  }

  onApplicationBootstrap(): void {
    const outbox = new Outbox(this.controlLog, (worlds) => this.#describe(worlds));
    const report = (world: string): void => {
      if (this.#runsHere(world)) outbox.add(world);
    };
    this.standings.reported.listen(report);
    this.keeper.changed.listen(({ world, awaited }) => {
      if (awaited.length > 0) this.#awaited.set(world, awaited);
      report(world);
    });
    this.placements.changed.listen((changes) => changes.forEach(({ id, after }) => this.#learn(id, after)));
    for (const placement of this.placements.all()) this.#learn(placement.id, placement);
  }

  #runsHere(world: string): boolean {
    return this.placements.get(world)?.owner === this.lease.id && this.worlds.has(world);
  }

  #learn(world: string, placement: Placement | undefined): void {
    if (this.#runsHere(world)) return;
    this.#awaited.delete(world);
    const holds = placement?.holds ?? [];
    if (!isDeepStrictEqual(holds, this.holds.of(world))) this.steering.followHolds(world, holds, []);
    this.standings.report(world, placement?.standing);
  }

  #describe(worlds: readonly string[]): ControlEdit {
    const own = worlds.flatMap((world) => (this.#runsHere(world) && this.placements.get(world)) || []);
    const news = own.flatMap((before): [string, Placement][] => {
      const [holds, standing] = [this.holds.of(before.id), this.standings.of(before.id)];
      const isKnown = isDeepStrictEqual([holds, standing], [before.holds, before.standing]);
      return isKnown ? [] : [[before.id, { ...before, holds, standing }]];
    });
    const asks = own.flatMap(({ id: world }): ControlEdit[] => {
      const features = this.#awaited.get(world);
      const forget = (): void => {
        if (this.#awaited.get(world) === features) this.#awaited.delete(world);
      };
      return features ? [{ notices: this.#asked({ world, features }).notices, apply: forget }] : [];
    });
    return together(this.placements.edit(news), ...asks);
  }
}
