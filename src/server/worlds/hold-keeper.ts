import { Injectable } from '@nestjs/common';
import { isAbove } from '../../engine/features/states.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import type { Header, Holds } from '../../engine/kernel/header.js';
import type { Failure } from '../../engine/kernel/result.js';
import { ControlLog } from '../events/control-log.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { Lifetime } from '../platform/lifetime.js';

const LONGEST_WAIT_SECONDS = 120;

/** Takes holds for worlds, and tells them when the features have risen. */
@Injectable()
export class HoldKeeper {
  readonly changed = new Emitter<{ readonly world: string; readonly awaited: readonly string[] }>();

  constructor(
    private readonly lifetime: Lifetime,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly ceilings: Ceilings,
    private readonly runner: FeatureRunner,
    private readonly steering: FeatureSteering,
  ) {}

  set(world: string, holds: Holds, awaited: readonly string[] = []): void {
    this.steering.followHolds(world, holds, awaited);
    this.changed.emit({ world, awaited });
  }

  /** Resolves once each of the `awaited` features has risen or cannot, with the first reason why not. */
  async take(world: string, holds: Holds, awaited: readonly string[]): Promise<Failure | undefined> {
    const backlog = awaited.length > 0 && this.controlLog.backlogRefusal;
    if (backlog) return { code: backlog.code, message: backlog.detail };
    this.set(world, holds, awaited);
    const wanted = holds.filter(({ feature }) => awaited.includes(feature));
    const outcome = (): { failure: Failure | undefined } | false => {
      const fates = wanted.map((hold) => this.#fateOf(hold));
      return !fates.includes('rising') && { failure: fates.find((fate) => typeof fate === 'object') };
    };
    const ended = await this.lifetime.waitFor(outcome, this.runner.progressed, LONGEST_WAIT_SECONDS);
    // The steps of the machines are events of this write, so they must be readable once it is answered.
    await this.controlLog.flush().catch(() => undefined);
    return ended
      ? ended.failure
      : {
          code: 'hold_timeout',
          message: `Its features had not risen after ${LONGEST_WAIT_SECONDS} s, or when the server stopped.`,
        };
  }

  /** For a world that is about to be loaded. Gives the features that it has used, once none is still to be read. */
  async regain(
    world: string,
    { holds, usableFeatures }: Pick<Header, 'holds' | 'usableFeatures'>,
  ): Promise<string[]> {
    // Its last run may have ended while it held an experience that was never stored.
    this.set(world, holds);
    const recorded = [...usableFeatures, ...holds.map(({ feature }) => feature)];
    const areRead = (): boolean => !recorded.some((feature) => this.#isAboutToBeRead(feature));
    await this.lifetime.waitFor(areRead, this.runner.progressed, LONGEST_WAIT_SECONDS);
    return recorded;
  }

  #isAboutToBeRead(feature: string): boolean {
    const name = this.catalog.find(feature)?.name;
    if (name === undefined) return false;
    const { wanted, secured, isSettled } = this.runner.machines.status(name);
    return (
      wanted === 'Active' &&
      (this.runner.footing.lacksContent(name) || (!isSettled && isAbove('Loaded', secured)))
    );
  }

  #fateOf({ feature, state: held }: Holds[number]): Failure | 'rising' | 'there' {
    const name = this.catalog.find(feature)?.name;
    if (name === undefined)
      return { code: 'plugin_missing', message: `The feature ${feature} is no longer in the project.` };
    const denial = this.ceilings.denialOf(name);
    if (denial !== undefined)
      return { code: 'policy_denied', message: `The feature ${name} is denied: ${denial}.` };
    const { state, secured, error, isSettled } = this.runner.machines.status(name);
    if (this.ceilings.suspensions.has(name) || this.runner.footing.lacksContent(name)) return 'rising';
    if (!isAbove(held, secured)) return 'there';
    return error && isSettled
      ? { code: error.code, message: `The feature ${name} is in ${state}: ${error.message}` }
      : 'rising';
  }
}
