import * as z from 'zod';
import { ActorPart } from '../actors/actor-part.js';
import { actorRefSchema, follow, refTo } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { nameSchema } from '../kernel/schemas.js';
import { SetIndex } from '../kernel/set-index.js';
import { toSeconds } from '../kernel/time.js';
import { deadlineSchema, type TimerKind } from '../kernel/timer-queue.js';
import type { SearchLayers } from './search.js';
import type { Searches } from './searches.js';
import { TARGETING_PRESETS } from './targeting-task.js';

const aimSchema = z.strictObject({
  tracker: z
    .strictObject({
      preset: nameSchema,
      owners: z.array(z.string()).readonly(),
      intervalUs: z.int().min(1000),
      next: deadlineSchema,
      found: actorRefSchema.nullable(),
    })
    .nullable(),
  /** Oldest first. `holder` is the activation that pushed it. */
  overrides: z.array(
    z.strictObject({
      tag: nameSchema,
      target: actorRefSchema,
      priority: z.number(),
      holder: z.string().nullable(),
    }),
  ),
  /** As it was last announced. */
  target: actorRefSchema.nullable(),
});

type Aim = z.output<typeof aimSchema>;
type Override = Aim['overrides'][number];

/** Each actor's target: the override of highest priority, else what its tracker found. */
export class Targets {
  readonly #aims: ActorPart<Aim>;
  /** By the serial of an actor that they aim at, and by the holder of one of their overrides. */
  readonly #aimers = new SetIndex<number | string, Actor>();
  readonly #timer: TimerKind<Actor> = {
    name: 'target tracker',
    phase: 0,
    fire: (actor) => this.#onInterval(actor),
    periodOf: (actor) => this.#aims.get(actor)?.tracker?.intervalUs,
  };

  constructor(
    private readonly layers: SearchLayers,
    private readonly searches: Searches,
  ) {
    const { kernel, actors } = layers;
    this.#aims = new ActorPart(kernel, actors, 'aim', aimSchema, () => ({
      tracker: null,
      overrides: [],
      target: null,
    }));
    for (const actor of actors.all()) {
      const aim = this.#aims.get(actor);
      for (const key of keysOf(aim)) this.#aimers.add(key, actor);
      if (aim?.tracker) kernel.clock.restore(aim.tracker.next, this.#timer, actor);
    }
    actors.destroyed.listen((actor) => this.#onDestroyed(actor));
    kernel.definitions.withdrawn.listen((isWithdrawn) => {
      for (const actor of actors.all())
        if (isWithdrawn(this.#aims.get(actor)?.tracker?.owners ?? [])) this.stopTracking(actor);
    });
    kernel.definitions.addAuditor(() =>
      [...actors.all()]
        .flatMap((actor) => this.#aims.get(actor)?.tracker ?? [])
        .map(({ preset, owners }) => ({ section: TARGETING_PRESETS, name: preset, owners })),
    );
  }

  /** It looks at once, and then at each interval. */
  track(actor: Actor, preset: string, intervalUs: number): void {
    const { clock, content } = this.layers.kernel;
    this.#edit(actor, (aim) => {
      clock.cancel(aim.tracker?.next);
      const next = clock.schedule(clock.nowUs + intervalUs, this.#timer, actor);
      aim.tracker = {
        preset,
        owners: content.ownersOf(TARGETING_PRESETS, preset),
        intervalUs,
        next,
        found: this.#look(actor, preset),
      };
    });
  }

  stopTracking(actor: Actor): void {
    this.#edit(actor, (aim) => {
      this.layers.kernel.clock.cancel(aim.tracker?.next);
      aim.tracker = null;
    });
  }

  /** It replaces one with the same tag and holder, and counts as the newest. */
  override(actor: Actor, override: Override): void {
    this.#edit(actor, (aim) => {
      aim.overrides = [
        ...aim.overrides.filter(({ tag, holder }) => tag !== override.tag || holder !== override.holder),
        override,
      ];
    });
  }

  dropOverrides(actor: Actor, isDropped: (override: Override) => boolean): void {
    this.#edit(
      actor,
      (aim) => void (aim.overrides = aim.overrides.filter((override) => !isDropped(override))),
    );
  }

  releaseHolder(holder: string): void {
    for (const actor of this.#aimers.get(holder))
      this.dropOverrides(actor, (override) => override.holder === holder);
  }

  describe(actor: Actor): object {
    const { tracker = null, overrides = [], target = null } = this.#aims.get(actor) ?? {};
    return {
      target: target?.id ?? null,
      tracker: tracker && {
        preset: tracker.preset,
        interval: toSeconds(tracker.intervalUs),
        found: tracker.found?.id ?? null,
      },
      overrides: overrides.map(({ tag, target: { id }, priority, holder }) => ({
        tag,
        target: id,
        priority,
        activation: holder,
      })),
    };
  }

  #look(actor: Actor, preset: string): Aim['target'] {
    const [first] = this.searches.runPreset(preset, actor).candidates;
    return first ? refTo(first.actor) : null;
  }

  #onInterval(actor: Actor): void {
    const tracker = this.#aims.get(actor)?.tracker;
    if (tracker) this.track(actor, tracker.preset, tracker.intervalUs);
  }

  /** A tracker whose target has gone looks again at once, so that it does not first announce nobody. */
  #onDestroyed(gone: Actor): void {
    const own = this.#aims.get(gone);
    this.layers.kernel.clock.cancel(own?.tracker?.next);
    for (const key of keysOf(own)) this.#aimers.delete(key, gone);
    for (const actor of this.#aimers.get(gone.serial)) {
      this.#edit(actor, (aim) => {
        const { tracker } = aim;
        aim.overrides = aim.overrides.filter(({ target }) => target.serial !== gone.serial);
        if (tracker?.found?.serial === gone.serial)
          tracker.found = this.layers.kernel.work.spend(tracker.preset)
            ? this.#look(actor, tracker.preset)
            : null;
      });
    }
  }

  /** Keeps the index and the announced target in line with a change. */
  #edit(actor: Actor, change: (aim: Aim) => void): void {
    const aim = this.#aims.edit(actor);
    for (const key of keysOf(aim)) this.#aimers.delete(key, actor);
    change(aim);
    for (const key of keysOf(aim)) this.#aimers.add(key, actor);
    const strongest = aim.overrides.reduce<Override | undefined>(
      (best, each) => (best && best.priority > each.priority ? best : each),
      undefined,
    );
    const target = follow(this.layers.actors, strongest?.target ?? aim.tracker?.found);
    if (target?.serial !== aim.target?.serial)
      this.layers.actors.emit('target.changed', actor, { target: target?.id ?? null });
    aim.target = target ? refTo(target) : null;
    if (!aim.tracker && aim.overrides.length === 0) this.#aims.clear(actor);
  }
}

function keysOf(aim: Aim | undefined): (number | string)[] {
  const keys = [
    aim?.tracker?.found?.serial,
    ...(aim?.overrides.flatMap(({ target, holder }) => [target.serial, holder]) ?? []),
  ];
  return keys.filter((key) => key !== undefined && key !== null);
}
