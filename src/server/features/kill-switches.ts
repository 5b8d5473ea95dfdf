import { Injectable } from '@nestjs/common';
import type { KillSwitch } from '../../protocol/features.js';
import { ControlLog, together, type ControlEdit } from '../events/control-log.js';
import { refusal } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { checkIfMatch } from '../platform/http/etag.js';
import type { Progress } from '../platform/settling.js';
import { Ceilings } from './ceilings.js';
import { FeatureCatalog } from './feature-catalog.js';
import { FeatureSteering } from './feature-steering.js';
import { FeatureViews, type FeatureVersion } from './feature-views.js';
import { KillSwitchStore } from './kill-switch-store.js';
import { TargetStore } from './target-store.js';

interface SwitchRequest extends Write {
  readonly params: { readonly name: string };
  readonly query: { readonly wait: number };
}

/** Sets and lifts kill switches. */
@Injectable()
export class KillSwitches {
  constructor(
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly switches: KillSwitchStore,
    private readonly ceilings: Ceilings,
    private readonly steering: FeatureSteering,
    private readonly views: FeatureViews,
  ) {
    switches.changed.listen((changes) => {
      const affected = steering.followDenials();
      // What a switch abandoned is tried again.
      if (changes.some(({ after }) => !after)) steering.followTargets([], affected);
    });
  }

  async engage(
    call: SwitchRequest,
    { reason, unload }: Pick<KillSwitch, 'reason' | 'unload'>,
  ): Promise<Progress<FeatureVersion>> {
    const affected = await this.#write(call, (feature) => {
      const present = this.switches.of(feature);
      if (present?.reason === reason && present.unload === unload) return {};
      const killSwitch = { reason, unload, by: call.caller.name, at: new Date().toISOString() };
      return together(this.switches.set(feature, killSwitch), {
        events: [{ type: 'kill-switch.engaged', data: { feature, ...killSwitch } }],
      });
    });
    // No busy world may delay the answer. Each hears of the switch before any later command.
    const hasArrived = await this.steering.settlingOf(affected, [])(call.query.wait);
    await this.controlLog.flush();
    return { value: this.views.get(call.params.name), hasArrived };
  }

  async lift(call: SwitchRequest): Promise<void> {
    const affected = await this.#write(call, (feature) => {
      if (!this.switches.of(feature)) {
        const denial = this.ceilings.denialOf(feature);
        const hint = denial === undefined ? '' : ` It is denied because ${denial}.`;
        throw refusal('not_found', `${feature} has no kill switch of its own to lift.${hint}`);
      }
      return together(this.switches.set(feature, undefined), {
        events: [{ type: 'kill-switch.lifted', data: { feature, by: call.caller.name } }],
      });
    });
    await this.steering.settlingOf(affected)(call.query.wait);
    await this.controlLog.flush();
  }

  /** Gives the feature and all that need it. */
  async #write(call: SwitchRequest, check: (feature: string) => ControlEdit): Promise<Set<string>> {
    const { answer } = await this.controlLog.write(call.idempotency, () => {
      const { name } = this.catalog.require(call.params.name);
      checkIfMatch(call.ifMatch, this.targets.revisionOf(name), name);
      return { ...check(name), answer: name };
    });
    return this.catalog.graph.withDependants([answer], (edge) => !edge.optional);
  }
}
