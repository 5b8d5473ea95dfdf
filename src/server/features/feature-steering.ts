import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { FeatureMachines } from '../../engine/features/machines.js';
import type { DestinationState } from '../../engine/features/states.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import type { Holds } from '../../engine/kernel/header.js';
import { ControlLog } from '../events/control-log.js';
import { Lifetime } from '../platform/lifetime.js';
import type { Settling } from '../platform/settling.js';
import { PolicyStore } from '../policies/policy-store.js';
import { Ceilings } from './ceilings.js';
import { FeatureCatalog } from './feature-catalog.js';
import { FeatureRunner } from './feature-runner.js';
import { Pausers } from './pausers.js';
import { TargetStore } from './target-store.js';
import { WorldHolds } from './world-holds.js';

/** Called once machines have settled. Gives a test of whether whatever follows these features has caught up. */
export type Follower = (features: readonly string[]) => () => boolean;

/** Keeps the machines' inputs in line with the catalog, the stored targets, worlds' holds and the policy. */
@Injectable()
export class FeatureSteering implements OnApplicationBootstrap {
  /** A feature has been asked for, whether or not its target moved. */
  readonly asked = new Emitter<string>();
  readonly #followers: Follower[] = [];
  /** The targets that the machines were last given. */
  #given = new Map<string, DestinationState>();

  constructor(
    private readonly lifetime: Lifetime,
    private readonly controlLog: ControlLog,
    private readonly policies: PolicyStore,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly pausers: Pausers,
    private readonly ceilings: Ceilings,
    private readonly holds: WorldHolds,
    private readonly runner: FeatureRunner,
  ) {}

  onApplicationBootstrap(): void {
    this.catalog.changed.listen(() => this.#followCatalog());
    this.policies.addEnforcer(() => this.settlingOf(this.followDenials()));
    this.#followCatalog();

    const becomeReady = this.lifetime.delayReadiness('its features to settle');
    void this.lifetime
      .waitFor(() => this.runner.footing.hasRisen(), this.runner.progressed, Infinity)
      // Ready even on a full disk: reads work, and writes say why they do not.
      .then(() => this.controlLog.flush().then(becomeReady, becomeReady));
  }

  /** Passes on a new policy or kill switch. Returns the features that are now treated differently. */
  followDenials(): string[] {
    const affected = this.ceilings.judge();
    this.runner.update((machines) => this.#giveCeilings(machines));
    return affected;
  }

  /** Passes on targets that have just been stored. The `asked` features try a failed step again. */
  followTargets(features: Iterable<string>, asked: readonly string[]): void {
    for (const feature of asked) this.asked.emit(feature);
    this.runner.update((machines) => {
      // A rescan may have unlisted one while its target was being stored.
      for (const feature of features) if (this.catalog.find(feature)) this.#giveTarget(machines, feature);
      for (const feature of asked)
        if (this.catalog.find(feature)) machines.retry(feature, this.targets.targetOf(feature));
    });
  }

  /** Replaces a world's holds. The `asked` features try a failed step again. */
  followHolds(world: string, holds: Holds, asked: readonly string[]): void {
    const affected = this.holds.replace(world, holds).flatMap((name) => this.catalog.find(name)?.name ?? []);
    if (affected.length === 0) return;
    this.runner.update((machines) => {
      for (const feature of affected) {
        machines.setHold(feature, this.holds.highestOn(feature));
        if (asked.includes(feature)) machines.retry(feature, this.holds.highestOn(feature));
      }
    });
  }

  addFollower(follower: Follower): void {
    this.#followers.push(follower);
  }

  /** Replaces the set of features that are held down while their files are swapped. */
  suspend(suspensions: ReadonlyMap<string, DestinationState>): void {
    this.ceilings.suspensions = suspensions;
    this.runner.update((machines) => this.#giveCeilings(machines));
  }

  /** A test of whether these features, and all that they need, have come to rest where they belong. */
  restOf(features: Iterable<string>, awaited: readonly Follower[] = this.#followers): () => boolean {
    const names = [...features];
    let { graph } = this.catalog;
    let affected = [...graph.withDependencies(names)];
    const isAtRest = (name: string): boolean =>
      !this.catalog.find(name) ||
      (this.runner.machines.status(name).isSettled && !this.ceilings.suspensions.has(name));
    let followers: (() => boolean)[] | undefined;
    return () => {
      if (graph !== this.catalog.graph) affected = [...(graph = this.catalog.graph).withDependencies(names)];
      followers = affected.every(isAtRest)
        ? (followers ?? awaited.map((follow) => follow(affected)))
        : undefined;
      return followers?.every((hasCaughtUp) => hasCaughtUp()) ?? false;
    };
  }

  settlingOf(features: Iterable<string>, awaited?: readonly Follower[]): Settling {
    const isAtRest = this.restOf(features, awaited);
    return async (waitSeconds) =>
      (await this.lifetime.waitFor(isAtRest, this.runner.progressed, waitSeconds)) ?? false;
  }

  #followCatalog(): void {
    const { graph } = this.catalog;
    const before = this.#given;
    this.#given = new Map();
    this.ceilings.judge();
    this.runner.update((machines) => {
      machines.setGraph(graph);
      for (const feature of graph.order) {
        const [from, to] = [before.get(feature), this.#giveTarget(machines, feature)];
        machines.setHold(feature, this.holds.highestOn(feature));
        if (from && from !== to) {
          this.controlLog.emit({
            type: 'feature.target-changed',
            data: { feature, from, to, by: 'project', reason: 'Its descriptor changed' },
          });
        }
        // A feature that is having its descriptor read again may have just learnt of failed dependencies.
        if (machines.status(feature).state === 'CheckingStatus') machines.retry(feature, to);
      }
      this.#giveCeilings(machines);
    });
  }

  #giveTarget(machines: FeatureMachines, feature: string): DestinationState {
    const target = this.targets.targetOf(feature);
    this.#given.set(feature, target);
    machines.setTarget(feature, target);
    return target;
  }

  #giveCeilings(machines: FeatureMachines): void {
    for (const feature of this.catalog.graph.order) {
      const ceiling = this.ceilings.of(feature);
      machines.setCeiling(feature, ceiling);
      this.pausers.of(feature).overrule(ceiling !== 'Active');
    }
  }
}
