import * as z from 'zod';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import { quote } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { didYouMean, foldName } from '../kernel/names.js';
import { byName } from '../kernel/plain-data.js';
import { bySerial } from '../kernel/records.js';
import { refuse, succeed, type Refused, type Result } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import type { Attachment, Components } from './components.js';
import { INIT_STATES, InitOrder, type Placement } from './init-order.js';
import { findBlockers, findFeature } from './requirements.js';

const MOST_FEATURES = 1000;

const progressSchema = z.strictObject({
  feature: nameSchema,
  state: nameSchema.nullable(),
  /** The component that advances it, or null when someone outside does. */
  implementer: z.string().nullable(),
});

type Progress = z.output<typeof progressSchema>;

/** Each actor's features, and how far each has initialised. */
export class InitStates {
  readonly order: InitOrder;
  readonly #part: ActorPart<Progress[]>;
  /** Checked once what is under way has finished, so that components which arrive together all register first. */
  readonly #unchecked = new Set<Actor>();
  #isAskingBehaviour = false;

  constructor(
    private readonly kernel: Kernel,
    private readonly actors: Actors,
    private readonly components: Components,
  ) {
    this.order = new InitOrder(kernel);
    this.#part = new ActorPart(kernel, actors, 'initStates', z.array(progressSchema), () => []);
    components.added.listen((attachment) => this.#register(attachment));
    components.removed.listen((attachment) => this.#unregister(attachment));
    components.changed.listen(({ actor }) => this.#recheck(actor));
    actors.addAspect({
      updated: (actor) => this.#recheck(actor),
      describe: (actor) => ({ initStates: this.describe(actor) }),
    });
    kernel.work.addSettler(() => this.#settle());
    kernel.definitions.addAuditor(() =>
      [...actors.all()]
        .flatMap((actor) => this.#of(actor))
        .flatMap(({ state }) =>
          state !== null && this.order.rankOf(state) < 0
            ? [{ section: INIT_STATES, name: state, owners: [] }]
            : [],
        ),
    );
    // Today's requirements may be lighter than those under which the world was stored.
    for (const actor of actors.all()) this.#recheck(actor);
  }

  describe(actor: Actor): object {
    const describeOne = (each: Progress): object => ({
      state: each.state,
      waitingFor: this.#blockersOf(actor, each),
      implementer: each.implementer,
    });
    return byName(this.#of(actor), ({ feature }) => feature, describeOne);
  }

  haveAllReached(actor: Actor, goal: string, excluding: readonly string[]): boolean {
    const excluded = excluding.map(foldName);
    return this.#of(actor).every(
      ({ feature, state }) => excluded.includes(foldName(feature)) || this.order.hasReached(state, goal),
    );
  }

  addState(state: string, placement: Placement): Result<void> {
    const added = this.order.add(state, placement);
    if (!added.ok) return added;
    this.kernel.work.allowFor(this.actors.count);
    for (const actor of this.actors.all()) this.#recheck(actor);
    return added;
  }

  /** For a feature whose implementer is outside. It may skip states, and never goes back. */
  set(actor: Actor, feature: string, given: string | null): Result<void> {
    const state = given === null ? succeed(null) : this.order.require(given);
    if (!state.ok) return state;
    let progress = findFeature(this.#of(actor), feature);
    if (progress?.implementer) return refuseImplemented(progress);
    if (progress && this.order.rankOf(state.value) < this.order.rankOf(progress.state)) {
      return refuse(
        'init_state_backwards',
        `${progress.feature} has already reached ${progress.state}, and init states never go back. Delete it to start again.`,
      );
    }
    if (!progress) {
      if (this.#of(actor).length >= MOST_FEATURES)
        return refuse('too_large', `An actor may have at most ${MOST_FEATURES} features.`);
      this.#part.edit(actor).push((progress = { feature, state: null, implementer: null }));
      this.actors.emit('implementer.added', actor, { feature });
    }
    if (state.value !== null && state.value !== progress.state) this.#change(actor, progress, state.value);
    return succeed(this.#recheck(actor));
  }

  remove(actor: Actor, feature: string): Result<void> {
    const progress = findFeature(this.#of(actor), feature);
    if (!progress) {
      const hint = didYouMean(
        feature,
        this.#of(actor).map((each) => each.feature),
      );
      return refuse('not_found', `The actor ${quote(actor.id)} has no feature ${quote(feature)}.${hint}`);
    }
    if (progress.implementer) return refuseImplemented(progress);
    this.actors.emit('implementer.removed', actor, { feature: progress.feature });
    return succeed(this.#handOver(actor, progress));
  }

  #of(actor: Actor): readonly Progress[] {
    return this.#part.get(actor) ?? [];
  }

  #recheck(actor: Actor): void {
    if (this.#part.get(actor)) this.#unchecked.add(actor);
  }

  #register({ actor, component }: Attachment): void {
    const feature = this.components.classOf(component).init?.feature;
    if (feature !== undefined && !findFeature(this.#of(actor), feature)) {
      this.#part.edit(actor).push({ feature, state: null, implementer: component.name });
    }
    this.#recheck(actor);
  }

  #unregister({ actor, component }: Attachment): void {
    const progress = this.#of(actor).find(({ implementer }) => implementer === component.name);
    if (progress) this.#handOver(actor, progress);
    else this.#recheck(actor);
  }

  /** Its implementer has gone. Another component with the same feature carries on from its state; else it goes too. */
  #handOver(actor: Actor, progress: Progress): void {
    const folded = foldName(progress.feature);
    const heir = this.components
      .of(actor)
      .find((each) => foldName(this.components.classOf(each).init?.feature ?? '') === folded);
    const features = this.#part.edit(actor);
    if (heir) progress.implementer = heir.name;
    else features.splice(features.indexOf(progress), 1);
    if (features.length === 0) this.#part.clear(actor);
    this.#recheck(actor);
  }

  #settle(): boolean {
    if (this.#unchecked.size === 0) return false;
    for (const actor of [...this.#unchecked].sort(bySerial)) {
      this.#unchecked.delete(actor);
      if (this.actors.isAlive(actor)) this.#advance(actor);
    }
    return true;
  }

  #advance(actor: Actor): void {
    for (let hasMoved = true; hasMoved;) {
      hasMoved = false;
      for (const progress of this.#of(actor)) {
        const to = this.#nextOf(progress);
        if (to === undefined || this.#blockersOf(actor, progress).length > 0) continue;
        const from = progress.state;
        this.#change(actor, progress, to);
        hasMoved = true;
        // A handler may change what the next state needs, so the actor waits for it.
        if (this.#enqueueHandler(actor, progress, from, to)) return this.#recheck(actor);
      }
    }
  }

  #change(actor: Actor, progress: Progress, state: string): void {
    progress.state = state;
    this.actors.touch(actor);
    this.actors.emit('init-state.changed', actor, { feature: progress.feature, state });
  }

  #nextOf({ state, implementer }: Progress): string | undefined {
    return implementer === null ? undefined : this.order.states[this.order.rankOf(state) + 1];
  }

  #attachmentOf(actor: Actor, { implementer }: Progress): Attachment | undefined {
    const component = this.components.of(actor).find(({ name }) => name === implementer);
    return component && { actor, component };
  }

  #blockersOf(actor: Actor, progress: Progress): string[] {
    const to = this.#nextOf(progress);
    const attachment = to === undefined ? undefined : this.#attachmentOf(actor, progress);
    if (to === undefined || !attachment) return [];
    const { init, behaviour } = this.components.classOf(attachment.component);
    const requirements = init?.requires.get(foldName(to));
    const blockers = requirements
      ? findBlockers(progress, requirements, {
          features: this.#of(actor),
          isFact: (fact) => isFact(actor, fact),
          hasReached: (state, goal) => this.order.hasReached(state, goal),
        })
      : [];
    // A behaviour that reads an actor would be asked again for its `waitingFor`, without end.
    if (blockers.length > 0 || !behaviour?.type.canChangeInitState || this.#isAskingBehaviour)
      return blockers;
    const context = {
      ...this.components.contextOf(attachment, this.kernel.scripts.reader),
      from: progress.state,
      to,
    };
    this.#isAskingBehaviour = true;
    try {
      const verdict = behaviour.type.canChangeInitState(behaviour.params, context);
      if (verdict === true) return [];
      return [
        typeof verdict === 'string' ? verdict : `The behaviour ${behaviour.type.name} does not allow it yet.`,
      ];
    } finally {
      this.#isAskingBehaviour = false;
    }
  }

  #enqueueHandler(actor: Actor, progress: Progress, from: string | null, to: string): boolean {
    const attachment = this.#attachmentOf(actor, progress);
    const behaviour = attachment && this.components.classOf(attachment.component).behaviour;
    const handle = behaviour?.type.handleChangeInitState;
    if (!attachment || !handle) return false;
    this.components.enqueueScript(attachment, 'handleChangeInitState', () =>
      handle(behaviour.params, {
        ...this.components.contextOf(attachment, this.kernel.scripts.writer),
        from,
        to,
      }),
    );
    return true;
  }
}

function isFact(actor: Actor, fact: string): boolean {
  if (fact === 'Controller' && actor.controller !== null) return true;
  return (fact === 'PlayerState' && actor.playerState !== null) || actor.facts[fact] === true;
}

function refuseImplemented({ feature, implementer }: Progress): Refused {
  return refuse(
    'already_exists',
    `The component ${implementer} implements ${feature} and advances it by itself. Use another feature name.`,
  );
}
