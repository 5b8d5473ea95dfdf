import { Injectable } from '@nestjs/common';
import { higherOf, isAbove, type DestinationState } from '../../../engine/features/states.js';
import { FeatureCatalog } from '../../features/feature-catalog.js';
import { FeatureWork } from '../../features/feature-work.js';
import { Leadership } from '../../platform/leadership.js';
import { MachineMirror } from './machine-mirror.js';

export const STEPS = [
  { state: 'Registered', up: 'Registering', down: 'Unregistering' },
  { state: 'Loaded', up: 'Loading', down: 'Unloading' },
] as const;

type Step = (typeof STEPS)[number];

/** How the content that this process has in use differs from the leader's. */
@Injectable()
export class ContentGaps {
  constructor(
    private readonly leadership: Leadership,
    private readonly catalog: FeatureCatalog,
    private readonly work: FeatureWork,
    private readonly mirror: MachineMirror,
  ) {}

  lacks(feature: string): boolean {
    if (this.leadership.isLeading || !this.catalog.find(feature)) return false;
    const isMissing = (step: Step): boolean =>
      this.isWanted(feature, step) && !(this.has(feature, step) && this.#isFresh(feature, step));
    return this.needsCheck(feature) || this.needsDownload(feature) || STEPS.some(isMissing);
  }

  mustUndo(feature: string, step: Step): boolean {
    return this.has(feature, step) && !(this.isWanted(feature, step) && this.#isFresh(feature, step));
  }

  has(feature: string, { state }: Step): boolean {
    return !isAbove(state, this.work.contentOf(feature));
  }

  isWanted(feature: string, { state }: Step): boolean {
    return !isAbove(state, this.#levelOf(feature));
  }

  #isFresh(feature: string, { state }: Step): boolean {
    const [own, due] = [this.mirror.ownReadingsOf(feature), this.mirror.of(feature)?.readings];
    return own.Registered === due?.Registered && own[state] === due?.[state];
  }

  needsCheck(feature: string): boolean {
    const due = this.mirror.of(feature)?.readings.StatusKnown;
    return (
      !isAbove('StatusKnown', this.#levelOf(feature)) &&
      this.mirror.ownReadingsOf(feature).StatusKnown !== due
    );
  }

  needsDownload(feature: string): boolean {
    return (
      this.catalog.find(feature)?.bundle?.isDownloaded === false &&
      isAbove(this.#levelOf(feature), 'StatusKnown')
    );
  }

  isUninstalled(feature: string): boolean {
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
