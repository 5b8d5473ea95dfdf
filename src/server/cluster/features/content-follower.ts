import { Injectable } from '@nestjs/common';
import type { DestinationState } from '../../../engine/features/states.js';
import type { WorkingState } from '../../../engine/features/transitions.js';
import { anyOf } from '../../../engine/kernel/emitter.js';
import type { Failure } from '../../../engine/kernel/result.js';
import { ControlLog } from '../../events/control-log.js';
import { FeatureCatalog } from '../../features/feature-catalog.js';
import { FeatureRunner } from '../../features/feature-runner.js';
import { FeatureSteering } from '../../features/feature-steering.js';
import { FeatureWork } from '../../features/feature-work.js';
import { Leadership } from '../../platform/leadership.js';
import { Lifetime } from '../../platform/lifetime.js';
import { Log } from '../../platform/log.js';
import { Facts } from '../membership/facts.js';
import { Lease } from '../membership/lease.js';
import { ContentGaps, STEPS } from './content-gaps.js';
import { MachineMirror } from './machine-mirror.js';
import { ProjectAgreement } from './project-agreement.js';

const RETRY_MS = 5000;
/** No request waits for longer than this for one round of reading, however slow a feature's code is. */
const PATIENCE_MS = 2000;

/** Downloads, registers and loads here what the leader's machines have. No hook runs for it. */
@Injectable()
export class ContentFollower {
  /** When each may be tried again. */
  readonly #failures = new Map<string, number>();
  readonly #downloads = new Set<string>();
  #round: Promise<void> | undefined;
  #isDue = false;

  constructor(
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    private readonly leadership: Leadership,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly work: FeatureWork,
    private readonly runner: FeatureRunner,
    private readonly mirror: MachineMirror,
    private readonly gaps: ContentGaps,
    private readonly agreement: ProjectAgreement,
    steering: FeatureSteering,
    lease: Lease,
    facts: Facts,
  ) {
    runner.footing = {
      hasRisen: () => mirror.hasStarted && facts.get('risen') !== undefined && !this.#round,
      lacksContent: (feature) => this.gaps.lacks(feature),
    };
    facts.watch('risen', () => runner.progressed.emit());
    steering.addFollower(
      (features) => () => this.hasFailures || features.every((feature) => !this.gaps.lacks(feature)),
    );
    anyOf(mirror.placed, agreement.changed, lease.beaten).listen(() => this.#poke());
    leadership.prepareWith(() => this.#prepareToLead());
  }

  get isDownloading(): boolean {
    return this.#downloads.size > 0;
  }

  get hasFailures(): boolean {
    return this.#failures.size > 0;
  }

  /** What a request should wait for, to find the definitions that go with the machines that it sees. */
  get round(): Promise<void> | undefined {
    return this.#round;
  }

  /** A machine must not stay above what the leader has, so one whose content is not here climbs again, in the open. */
  async #prepareToLead(): Promise<void> {
    const rest = (): Promise<unknown> =>
      this.lifetime.waitFor(() => !this.#round, this.runner.progressed, Infinity);
    await rest();
    const lacking = this.catalog.graph.order.filter((feature) => this.gaps.lacks(feature));
    if (lacking.length > 0)
      await this.controlLog.writeAsLeader(() =>
        this.mirror.rewind(this.catalog.graph.withDependants(lacking)),
      );
    await rest();
    this.#failures.clear();
  }

  #poke(): void {
    if (
      !this.mirror.hasStarted ||
      this.leadership.isLeading ||
      this.runner.isWorking ||
      this.lifetime.isStopping
    )
      return;
    this.#isDue = true;
    if (this.#round || !this.#hasWork()) return;
    this.#round = new Promise((end) => {
      const timer = setTimeout(end, PATIENCE_MS);
      const finish = (): void => {
        this.#round = undefined;
        clearTimeout(timer);
        this.runner.progressed.emit();
        end();
      };
      // Once the rest of the commit that caused this has been taken in.
      this.log.watch(
        Promise.resolve()
          .then(() => this.#catchUp())
          .finally(finish),
        'following the leader',
      );
    });
  }

  #hasWork(): boolean {
    for (const feature of this.#failures.keys())
      if (!this.catalog.find(feature) || !this.gaps.lacks(feature)) this.#failures.delete(feature);
    const isOutOfStep = (feature: string): boolean =>
      this.gaps.isUninstalled(feature) ||
      (this.gaps.needsCheck(feature) && this.#mayTry(feature)) ||
      STEPS.some((step) => this.gaps.mustUndo(feature, step)) ||
      this.#mayRise(feature);
    return this.agreement.needsRescan || this.#features.some(isOutOfStep);
  }

  /** Dependencies first. A bundle's fall and its removal may have been heard of together. */
  get #features(): string[] {
    return [
      ...this.catalog.graph.order,
      ...this.work.featuresInUse.filter((feature) => !this.catalog.find(feature)),
    ];
  }

  async #catchUp(): Promise<void> {
    while (this.#isDue && !this.lifetime.isStopping) {
      this.#isDue = false;
      for (const feature of this.#features.toReversed()) await this.#fall(feature);
      if (this.agreement.needsRescan) await this.agreement.rescan();
      // Together, so that they share one scan.
      const unchecked = this.catalog.graph.order.filter(
        (feature) => this.gaps.needsCheck(feature) && this.#mayTry(feature),
      );
      await Promise.all(unchecked.map((feature) => this.#read('CheckingStatus', 'StatusKnown', feature)));
      for (const feature of this.catalog.graph.order) if (this.#mayRise(feature)) await this.#rise(feature);
    }
  }

  async #fall(feature: string): Promise<void> {
    for (const step of STEPS.toReversed())
      if (this.gaps.mustUndo(feature, step)) await this.#perform(step.down, feature);
    if (this.gaps.isUninstalled(feature)) await this.#perform('Uninstalling', feature);
  }

  async #rise(feature: string): Promise<void> {
    if (this.gaps.needsDownload(feature)) return this.#download(feature);
    for (const step of STEPS) {
      if (!this.gaps.isWanted(feature, step) || this.gaps.has(feature, step)) continue;
      if (!(await this.#read(step.up, step.state, feature))) return;
    }
  }

  async #read(work: WorkingState, state: DestinationState, feature: string): Promise<boolean> {
    const reading = this.mirror.of(feature)?.readings[state];
    const isRead = await this.#perform(work, feature);
    if (isRead) this.mirror.ownReadingsOf(feature)[state] = reading;
    return isRead;
  }

  /** Beside the other work, as it may take long. */
  #download(feature: string): void {
    this.#downloads.add(feature);
    void this.#perform('Downloading', feature).then(() => {
      this.#downloads.delete(feature);
      this.#poke();
      this.runner.progressed.emit();
    });
  }

  async #perform(state: WorkingState, feature: string): Promise<boolean> {
    const error = await this.work
      .perform(state, feature)
      .catch((bug: unknown): Failure => ({ code: 'internal_error', message: this.log.explain(bug).detail }));
    if (this.leadership.isLeading) return !error;
    if (error && !this.#failures.has(feature))
      this.log.pino.error(
        { feature, state, error },
        'this process cannot do what the leader has done, and will try again',
      );
    if (error) this.#failures.set(feature, performance.now() + RETRY_MS);
    return !error;
  }

  #mayTry(feature: string): boolean {
    return !this.#downloads.has(feature) && (this.#failures.get(feature) ?? 0) <= performance.now();
  }

  #mayRise(feature: string): boolean {
    if (!this.gaps.lacks(feature) || this.gaps.needsCheck(feature) || !this.#mayTry(feature)) return false;
    return this.catalog.graph
      .dependenciesOf(feature)
      .every(({ name, optional }) => optional || !this.gaps.lacks(name));
  }
}
