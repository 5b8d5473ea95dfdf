import { Injectable } from '@nestjs/common';
import { higherOf, isAbove, type DestinationState } from '../../../engine/features/states.js';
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
import { MachineMirror } from './machine-mirror.js';
import { ProjectAgreement } from './project-agreement.js';

const RETRY_MS = 5000;
/** No request waits for longer than this for one round of reading, however slow a feature's code is. */
const PATIENCE_MS = 2000;

const STEPS = [
  { state: 'Registered', up: 'Registering', down: 'Unregistering' },
  { state: 'Loaded', up: 'Loading', down: 'Unloading' },
] as const;

type Step = (typeof STEPS)[number];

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
    private readonly agreement: ProjectAgreement,
    steering: FeatureSteering,
    lease: Lease,
    facts: Facts,
  ) {
    runner.footing = {
      hasRisen: () => mirror.hasStarted && facts.get('risen') !== undefined && !this.#round,
      lacksContent: (feature) => this.#lacks(feature),
    };
    facts.watch('risen', () => runner.progressed.emit());
    steering.addFollower(
      (features) => () => this.hasFailures || features.every((feature) => !this.#lacks(feature)),
    );
    anyOf(mirror.placed, agreement.changed, lease.beaten).listen(() => this.#poke());
    leadership.prepareWith(() => this.#prepareToLead());
  }

  get isBusy(): boolean {
    return this.#round !== undefined || this.#downloads.size > 0;
  }

  get hasFailures(): boolean {
    return this.#failures.size > 0;
  }

  /** What a request should wait for, to find the definitions that go with the machines that it sees. */
  get round(): Promise<void> | undefined {
    return this.#round;
  }

  async whenIdle(): Promise<void> {
    await this.lifetime.waitFor(() => !this.isBusy, this.runner.progressed, Infinity);
  }

  /** A machine must not stay above what the leader has, so one whose content failed here climbs again, in the open. */
  async #prepareToLead(): Promise<void> {
    await this.whenIdle();
    const failed = [...this.#failures.keys()].filter((feature) => this.catalog.find(feature));
    if (failed.length > 0)
      await this.controlLog.writeAsLeader(() =>
        this.mirror.rewind(this.catalog.graph.withDependants(failed)),
      );
    await this.whenIdle();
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
      if (!this.catalog.find(feature) || !this.#lacks(feature)) this.#failures.delete(feature);
    const isOutOfStep = (feature: string): boolean =>
      this.#isUninstalled(feature) ||
      STEPS.some((step) => this.#mustUndo(feature, step)) ||
      this.#mayRise(feature);
    return this.agreement.needsRescan || this.catalog.graph.order.some(isOutOfStep);
  }

  async #catchUp(): Promise<void> {
    while (this.#isDue && !this.lifetime.isStopping) {
      this.#isDue = false;
      for (const feature of this.catalog.graph.order.toReversed()) await this.#fall(feature);
      if (this.agreement.needsRescan) await this.agreement.rescan();
      for (const feature of this.catalog.graph.order) if (this.#mayRise(feature)) await this.#rise(feature);
    }
  }

  async #fall(feature: string): Promise<void> {
    for (const step of STEPS.toReversed())
      if (this.#mustUndo(feature, step)) await this.#perform(step.down, feature);
    if (this.#isUninstalled(feature)) await this.#perform('Uninstalling', feature);
  }

  async #rise(feature: string): Promise<void> {
    if (this.catalog.find(feature)?.failure && !(await this.#perform('CheckingStatus', feature))) return;
    if (this.#needsDownload(feature)) return this.#download(feature);
    for (const step of STEPS) {
      if (!this.#isWanted(feature, step) || this.#has(feature, step)) continue;
      const reading = this.mirror.of(feature)?.readings[step.state];
      if (!(await this.#perform(step.up, feature))) return;
      this.mirror.ownReadingsOf(feature)[step.state] = reading;
    }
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
    if (error && !this.#failures.has(feature))
      this.log.pino.error(
        { feature, state, error },
        'this process cannot do what the leader has done, and will try again',
      );
    if (error) this.#failures.set(feature, performance.now() + RETRY_MS);
    return !error;
  }

  #mayRise(feature: string): boolean {
    if (!this.#lacks(feature) || this.#downloads.has(feature)) return false;
    if ((this.#failures.get(feature) ?? 0) > performance.now()) return false;
    return this.catalog.graph
      .dependenciesOf(feature)
      .every(({ name, optional }) => optional || !this.#lacks(name));
  }

  #lacks(feature: string): boolean {
    if (this.leadership.isLeading || !this.catalog.find(feature)) return false;
    const isMissing = (step: Step): boolean =>
      this.#isWanted(feature, step) && !(this.#has(feature, step) && this.#isFresh(feature, step));
    return this.#needsDownload(feature) || STEPS.some(isMissing);
  }

  #mustUndo(feature: string, step: Step): boolean {
    return this.#has(feature, step) && !(this.#isWanted(feature, step) && this.#isFresh(feature, step));
  }

  #has(feature: string, { state }: Step): boolean {
    return !isAbove(state, this.work.contentOf(feature));
  }

  #isWanted(feature: string, { state }: Step): boolean {
    return !isAbove(state, this.#levelOf(feature));
  }

  #isFresh(feature: string, { state }: Step): boolean {
    const [own, due] = [this.mirror.ownReadingsOf(feature), this.mirror.of(feature)?.readings];
    return own.Registered === due?.Registered && own[state] === due?.[state];
  }

  #needsDownload(feature: string): boolean {
    return (
      this.catalog.find(feature)?.bundle?.isDownloaded === false &&
      isAbove(this.#levelOf(feature), 'StatusKnown')
    );
  }

  #isUninstalled(feature: string): boolean {
    return (
      Boolean(this.catalog.find(feature)?.bundle?.isDownloaded) && this.#levelOf(feature) === 'Uninstalled'
    );
  }

  /** What a machine is giving up stays until it has, in case this process must finish the step. */
  #levelOf(feature: string): DestinationState {
    const { secured = 'UnknownStatus', journey } = this.mirror.of(feature)?.position ?? {};
    return higherOf(secured, journey?.start ?? secured);
  }
}
