import { isInScope } from '../features/scope.js';
import { NameMap } from '../kernel/name-map.js';
import type { Failure } from '../kernel/result.js';
import { planActions, sidesOf, type ActionPlan, type Applicant } from './action-plans.js';
import type { ActionLayers } from './action-type.js';
import { Applications, type Application } from './applications.js';
import { EXPERIENCES, findExperience, type Experience } from './experiences.js';
import { QUIET_SITUATION, withActivated, type LiveFeature, type Situation } from './situation.js';

const THE_EXPERIENCE: Applicant = { kind: 'experience', name: '' };

/** How a world stands with the features that it should have. */
export interface FeatureStanding {
  readonly failures: readonly { readonly feature: string; readonly error: Failure }[];
  /** No longer needed here, and kept for now. */
  readonly lingering: readonly string[];
}

/** Keeps the features applied in a world in line with what targets, policy and its experience require. */
export class Reconciler {
  readonly #applications: Applications;
  /** Not stored, so a world that is loaded again tries again. */
  #failures = new NameMap<{ error: Failure; attempt: number }>();
  #lingering: string[] = [];
  #experienceError: Failure | undefined;
  #hasResumed = false;
  situation: Situation = QUIET_SITUATION;

  constructor(
    private readonly worldId: string,
    private readonly layers: ActionLayers,
  ) {
    this.#applications = new Applications(layers);
    const { header, definitions } = layers.kernel;
    definitions.addAuditor(() => {
      const name = this.experienceName;
      return name === undefined
        ? []
        : [{ section: EXPERIENCES, name, owners: header.holds.map(({ feature }) => feature) }];
    });
  }

  get activeFeatures(): string[] {
    return this.#features().map(({ name }) => name);
  }

  get experienceName(): string | undefined {
    return this.#applications.find(THE_EXPERIENCE)?.name;
  }

  /** Undefined also while the feature that defines it is denied. */
  get experience(): Experience | undefined {
    const name = this.experienceName;
    return name === undefined ? undefined : findExperience(this.layers.kernel.content, name);
  }

  /** Why the actions of the experience are no longer in place, if they are not. */
  get experienceError(): Failure | undefined {
    return this.#experienceError;
  }

  get standing(): FeatureStanding {
    return {
      failures: Array.from(this.#failures, ([feature, { error }]) => ({ feature, error })),
      lingering: this.#lingering,
    };
  }

  reconcile(): void {
    if (!this.#hasResumed) this.#resume();
    const { experience, experienceName: name } = this;
    const wanted = this.#wantedWith(experience);
    const isApplied = ({ name: feature }: LiveFeature): boolean =>
      this.#applications.find({ kind: 'feature', name: feature }) !== undefined;
    const kept = withActivated(
      this.situation,
      (feature) => wanted.has(feature.name) || (feature.lingers && isApplied(feature)),
    );
    this.#lingering = kept
      .values()
      .filter((feature) => !wanted.has(feature.name) && isApplied(feature))
      .map((feature) => feature.name);
    this.#failures = new NameMap([...this.#failures].filter(([feature]) => wanted.has(feature)));

    for (const application of this.#features().reverse())
      if (!kept.has(application.name)) this.#remove(application);
    this.#allow([...wanted.names(), ...this.activeFeatures], [experience]);
    for (const feature of wanted.values()) this.#apply(feature);
    if (name !== undefined) this.#keepExperience({ kind: 'experience', name });
    this.#allow(this.activeFeatures, [experience]);
  }

  /** Applies the features of the next experience beside those of the present one. `reconcile` must follow. */
  prepareFor(next: Experience | undefined): Failure | undefined {
    const wanted = this.#wantedWith(next);
    const present = this.#applications.find(THE_EXPERIENCE);
    const own = next ? this.#planOf({ kind: 'experience', name: next.name }) : [];
    const successors = [...wanted.names().flatMap((name) => this.#planOf({ kind: 'feature', name })), ...own];
    if (present) this.#applications.makeWay(present, successors, own);
    for (const application of this.#features()) {
      const lingers = this.situation.features.some(
        (feature) => feature.name === application.name && feature.lingers,
      );
      if (!wanted.has(application.name) && !lingers) this.#applications.makeWay(application, successors);
    }
    this.#allow([...wanted.names(), ...this.activeFeatures], [this.experience, next]);
    for (const name of next?.features ?? []) this.#failures.delete(name);
    for (const feature of wanted.values()) this.#apply(feature);
    for (const name of next?.features ?? []) {
      if (this.#applications.find({ kind: 'feature', name })) continue;
      return (
        this.#failures.get(name)?.error ?? {
          code: 'feature_inactive',
          message: `The feature ${name} is not active.`,
        }
      );
    }
    return undefined;
  }

  /** Swaps the experience's own actions. On failure the present one stays. `reconcile` must follow. */
  adopt(next: Experience | undefined): Failure | undefined {
    const present = this.#applications.find(THE_EXPERIENCE);
    if (present && !next) this.#applications.remove(present);
    const applicant: Applicant | undefined = next && { kind: 'experience', name: next.name };
    const failure = applicant && this.#applications.converge(applicant, this.#planOf(applicant));
    if (!failure) this.#experienceError = undefined;
    return failure;
  }

  /** All at once, since a feature may only linger, or be read by the actions of one that comes before it. */
  #resume(): void {
    this.#hasResumed = true;
    for (const each of this.#applications.all()) this.#applications.resume(each, this.#planOf(each));
  }

  #features(): Application[] {
    return this.#applications.all().filter(({ kind }) => kind === 'feature');
  }

  #wantedWith(experience: Experience | undefined): NameMap<LiveFeature> {
    const member = { id: this.worldId, labels: this.layers.kernel.header.settings.labels };
    return withActivated(
      this.situation,
      ({ name, isEverywhere, scope = null }) =>
        (isEverywhere && isInScope(scope, name, member)) || (experience?.features.includes(name) ?? false),
    );
  }

  #planOf(applicant: Applicant): ActionPlan {
    const { content, header } = this.layers.kernel;
    return planActions(content, applicant, sidesOf(header.settings.netMode, this.situation.loadingMode));
  }

  #apply({ name: feature, attempt, activates }: LiveFeature): void {
    if (this.#failures.get(feature)?.attempt === attempt) return;
    const applicant: Applicant = { kind: 'feature', name: feature };
    const application = this.#applications.find(applicant);
    const broken = activates.find(({ name, optional }) => !optional && this.#failures.has(name));
    const error = broken
      ? { code: 'dependency_failed', message: `${feature} needs ${broken.name}, which failed in this world.` }
      : this.#applications.converge(applicant, this.#planOf(applicant));

    if (error) {
      if (application) this.#remove(application);
      this.#failures.set(feature, { error, attempt });
      this.layers.kernel.emit('feature.failed', { feature, error });
    } else {
      this.#failures.delete(feature);
      if (!application) this.layers.kernel.emit('feature.applied', { feature });
    }
  }

  #remove(application: Application): void {
    this.#applications.remove(application);
    this.layers.kernel.emit('feature.removed', { feature: application.name });
  }

  /** Its actions can change under it: with the policy's loading mode, or when its files are read again. */
  #keepExperience(applicant: Applicant): void {
    if (this.#experienceError) return;
    this.#experienceError = this.#applications.converge(applicant, this.#planOf(applicant));
    if (!this.#experienceError) return;
    this.#applications.converge(applicant, []);
    this.layers.kernel.emit('experience.state-changed', {
      experience: applicant.name,
      state: 'Failed',
      error: this.#experienceError,
    });
  }

  /** Definitions can be used while their feature, or one that depends on it, is active here. */
  #allow(features: readonly string[], experiences: readonly (Experience | undefined)[]): void {
    const { content, definitions, work } = this.layers.kernel;
    const owners = experiences.flatMap((experience) =>
      experience?.owner && experience.actions.length > 0 ? [experience.owner] : [],
    );
    const usable = new Set([...features, ...owners]);
    for (const feature of usable) {
      for (const dependency of content.dependenciesOf(feature))
        if (content.catalog.setOf(dependency)) usable.add(dependency);
    }
    work.begin('teardown');
    definitions.setUsable([...usable].sort());
    work.finish();
  }
}
