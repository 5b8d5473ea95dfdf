import { Injectable } from '@nestjs/common';
import { formatDiagnostic } from '../../content/diagnostics.js';
import { ContentLibrary } from '../../content/library.js';
import type { FeaturePlugin } from '../../content/types.js';
import type { FeatureState } from '../../engine/features/states.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { compareNames } from '../../engine/kernel/names.js';
import type { Feature } from '../../protocol/features.js';
import type { Page, PageQuery } from '../../protocol/queries.js';
import { ControlLog } from '../events/control-log.js';
import { EventStreams } from '../events/event-streams.js';
import { Metrics } from '../platform/operations/metrics.js';
import { paginate } from '../platform/paging.js';
import { ActionLists } from './action-lists.js';
import { Ceilings } from './ceilings.js';
import { FeatureCatalog } from './feature-catalog.js';
import { FeatureRunner } from './feature-runner.js';
import { KillSwitchStore } from './kill-switch-store.js';
import { Pausers } from './pausers.js';
import { TargetStore } from './target-store.js';
import { WorldHolds } from './world-holds.js';

export interface FeatureVersion {
  readonly feature: Feature;
  readonly revision: number;
}

/** Features as the API shows them. */
@Injectable()
export class FeatureViews {
  readonly worldErrorsChanged = new Emitter();
  #worldErrorsOf: (feature: string) => Feature['worldErrors'] = () => [];

  constructor(
    private readonly library: ContentLibrary,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly actions: ActionLists,
    private readonly targets: TargetStore,
    private readonly pausers: Pausers,
    private readonly ceilings: Ceilings,
    private readonly killSwitches: KillSwitchStore,
    private readonly holds: WorldHolds,
    private readonly runner: FeatureRunner,
    streams: EventStreams,
    metrics: Metrics,
  ) {
    streams.add('control', {
      history: controlLog.history,
      snapshot: () =>
        controlLog.exactly(() => ({ features: catalog.plugins.map((plugin) => this.#describe(plugin)) })),
    });
    metrics.gauge('features', 'Features in each state.', ['state'], (gauge) => {
      for (const { name } of catalog.plugins) gauge.inc({ state: runner.machines.status(name).state });
    });
  }

  showWorldErrors(errorsOf: (feature: string) => Feature['worldErrors']): void {
    this.#worldErrorsOf = errorsOf;
  }

  get(nameOrUrl: string): FeatureVersion {
    const plugin = this.catalog.require(nameOrUrl);
    return { feature: this.#describe(plugin), revision: this.targets.revisionOf(plugin.name) };
  }

  async list(
    query: PageQuery & { state?: FeatureState | undefined },
  ): Promise<Page<Feature> & { cursor: string }> {
    const { value, position } = await this.controlLog.exactly(() => {
      const matching = this.catalog.plugins.filter(
        ({ name }) => !query.state || this.runner.machines.status(name).state === query.state,
      );
      const page = paginate(matching, (plugin) => plugin.name, query);
      return { ...page, items: page.items.map((plugin) => this.#describe(plugin)) };
    });
    return { ...value, cursor: this.controlLog.history.cursorAt(position) };
  }

  #describe(plugin: FeaturePlugin): Feature {
    const { name, url, friendlyName, description, version, initialState, enabled } = plugin;
    const { state, error } = this.runner.machines.status(name);
    const deniedReason = this.ceilings.denialOf(name) ?? null;
    return {
      name,
      url,
      friendlyName,
      description,
      version,
      state,
      targetState: this.targets.targetOf(name),
      initialState,
      enabled,
      allowed: deniedReason === null,
      deniedReason,
      dependencies: [...plugin.dependencies],
      externalPlugins: [...plugin.externalPlugins],
      holders: [...this.runner.machines.holdersOf(name), ...this.holds.holdersOf(name)].sort((a, b) =>
        compareNames(a.name, b.name),
      ),
      pausers: this.pausers.of(name).pausers,
      actions: this.actions.of(name),
      metadata: this.catalog.metadataOf(plugin),
      scope: this.targets.get(name).scope,
      killSwitch: this.killSwitches.of(name) ?? null,
      warnings: [...plugin.warnings, ...this.library.warningsOf(name)].map(formatDiagnostic),
      worldErrors: this.#worldErrorsOf(name),
      error,
      ...(plugin.bundle && { bundle: plugin.bundle }),
    };
  }
}
