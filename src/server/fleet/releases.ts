import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { FeaturePlugin } from '../../content/types.js';
import { FeatureGraph } from '../../engine/features/graph.js';
import { higherOf, isAbove, lowerOf, type DestinationState } from '../../engine/features/states.js';
import { resolveStates, type FleetFeature } from '../../engine/fleet/fleet-plan.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { foldName } from '../../engine/kernel/names.js';
import { ControlLog, type Rider } from '../events/control-log.js';
import { ActionLists, NO_ACTIONS, type Actions } from '../features/action-lists.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { TargetStore } from '../features/target-store.js';
import { Database } from '../platform/database/database.js';
import { documentEntity, DocumentTable } from '../platform/database/document-table.js';
import { Lifetime } from '../platform/lifetime.js';

export const releaseEntity = documentEntity('fleet_releases');

export interface ReleasedFeature extends FleetFeature {
  readonly actions: Actions;
}

/** Beside the state, all that agents would otherwise lose if the feature's files broke. */
type Release = Pick<ReleasedFeature, 'released' | 'targetState' | 'dependencies' | 'actions'>;

const RELEASE_FIELDS = ['released', 'targetState', 'dependencies', 'actions'] as const;

/**
 * How far this server's machines have got with each feature since it was last lowered. Agents are told no
 * more than that, and it is stored, so that no restart or later failure here takes anything from them.
 */
@Injectable()
export class Releases implements OnModuleInit {
  /** Targets, denials, machines or releases may have moved. */
  readonly stirred = new Emitter();
  readonly #table = new DocumentTable<Release>(releaseEntity);

  constructor(
    private readonly lifetime: Lifetime,
    private readonly database: Database,
    private readonly actions: ActionLists,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly ceilings: Ceilings,
    private readonly runner: FeatureRunner,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.#table.load(this.database);
    const { leadership } = this.database;
    const rider: Rider = () => (leadership.isLeading ? this.#catchUp() : undefined);
    this.#table.changed.listen(() => this.stirred.emit());
    this.runner.progressed.listen(() => {
      if (this.lifetime.isRunning && leadership.isLeading) this.controlLog.carry(rider);
      this.stirred.emit();
    });
  }

  /** Dependencies first. A new feature is left out until its machine has first come to rest. */
  stored(): ReleasedFeature[] {
    return this.#features().flatMap((feature) => {
      const release = this.#table.get(foldName(feature.name));
      return release ? { ...feature, released: release.released, actions: release.actions } : [];
    });
  }

  /** The same once the machines that are still moving have arrived. */
  expected(): ReleasedFeature[] {
    return this.#due().map((feature) =>
      this.runner.machines.status(feature.name).isSettled ? feature : { ...feature, released: 'Active' },
    );
  }

  #catchUp(): ReturnType<Rider> {
    const news = this.#due()
      .filter((due) => !this.#isKnown(due))
      .map(({ name, released, targetState, dependencies, actions }): [string, Release] => [
        foldName(name),
        { released, targetState, dependencies, actions },
      ]);
    return news.length === 0 ? undefined : this.#table.edit(news);
  }

  #isKnown(due: ReleasedFeature): boolean {
    const stored = this.#table.get(foldName(due.name));
    return stored
      ? RELEASE_FIELDS.every((field) => stored[field] === due[field])
      : !this.#hasArrived(due.name, 'Active');
  }

  /** The releases that the machines now warrant. */
  #due(): ReleasedFeature[] {
    const features = this.#features();
    const required = resolveStates(features);
    return features.map((feature) => {
      const { name, targetState, scope, dependencies, ceiling } = feature;
      const [stored, wanted] = [this.#table.get(foldName(name)), required.get(name) ?? targetState];
      const earlier = stored?.released ?? 'StatusKnown';
      const { secured } = this.runner.machines.status(name);
      const released = lowerOf(this.#hasArrived(name, wanted) ? higherOf(earlier, secured) : earlier, wanted);
      const actions = isAbove(secured, 'Installed') ? this.actions.of(name) : (stored?.actions ?? NO_ACTIONS);
      return { name, targetState, scope, dependencies, ceiling, released, actions };
    });
  }

  /** The states that a machine passes on its way are not news. */
  #hasArrived(feature: string, wanted: DestinationState): boolean {
    const { isSettled, secured } = this.runner.machines.status(feature);
    return isSettled || !isAbove(wanted, secured);
  }

  /** Dependencies first, and as if everything were released. */
  #features(): FleetFeature[] {
    const { plugins, graph } = this.catalog;
    const features = new Map(plugins.map((plugin) => [plugin.name, this.#describe(plugin)]));
    let { order } = graph;
    try {
      if (plugins.some(({ failure }) => failure)) ({ order } = new FeatureGraph([...features.values()]));
    } catch {
      // What is remembered of a broken descriptor closes a cycle with a newer one.
    }
    return order.map((name) => features.get(name)).filter((feature) => feature !== undefined);
  }

  #describe({ name, failure }: FeaturePlugin): FleetFeature {
    const remembered = failure && this.#table.get(foldName(name));
    const target = this.targets.get(name);
    return {
      name,
      targetState: remembered && !this.targets.isStored(name) ? remembered.targetState : target.targetState,
      scope: target.scope,
      dependencies: remembered?.dependencies ?? this.catalog.graph.dependenciesOf(name),
      ceiling: this.ceilings.forAgents(name),
      released: 'Active',
    };
  }
}
