import type { AbilityLayers } from '../abilities/ability-layers.js';
import { BY_CLASS, type Activation } from '../abilities/ability-records.js';
import { addAbilityLayers } from '../abilities/add-ability-layers.js';
import { ROOT_ACTOR_CLASS } from '../actors/actor-classes.js';
import { refTo } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { Actors } from '../actors/actors.js';
import { addSpaceLayers } from '../actors/movement.js';
import { addAttributeLayers } from '../attributes/attribute-layers.js';
import { ATTRIBUTE_SETS, attributeSetOf } from '../attributes/attribute-sets.js';
import { clamp } from '../attributes/attribute-store.js';
import { addComponentLayers } from '../components/component-layers.js';
import { specFrom, type ActiveEffect } from '../effects/effect-spec.js';
import { Evaluation } from '../effects/evaluation.js';
import { captureModifiers } from '../effects/preparation.js';
import { createHeader } from '../kernel/header.js';
import { Kernel, type KernelParts, type WorldEvent } from '../kernel/kernel.js';
import { DEFAULT_WORLD_LIMITS } from '../kernel/default-limits.js';
import { Records } from '../kernel/records.js';
import { valueOf } from '../kernel/result.js';
import { toMicroseconds, toSeconds } from '../kernel/time.js';
import type { WorldContent } from '../kernel/world-content.js';
import type { Vector } from '../spatial/transform.js';
import { addTargetingLayers } from '../targeting/targeting-layers.js';
import type { EffectState, SystemState } from './system-state.js';

/** Stands for the modifiers that a client cannot see or work out. No real effect has this name. */
const UNEXPLAINED = '';
const LAST_CHANNEL = 9;
const NO_SUCH_SERIAL = 0;

/** A world of one actor, whose system is rebuilt from what a client knows. Its timers never fire. */
export class Stage {
  readonly layers: AbilityLayers;
  readonly owner: Actor;
  readonly events: WorldEvent[] = [];

  constructor(
    content: WorldContent,
    private readonly state: SystemState,
    location?: Vector,
  ) {
    const kernel = new Kernel({
      content,
      header: createHeader({ clock: 'Manual', durable: false }),
      records: new Records({ saved: {}, areForeign: false, tracksChanges: false }),
      host: {
        limits: DEFAULT_WORLD_LIMITS,
        onEvent: (event) => this.events.push(event),
        vetoActor: () => undefined,
      },
      // Predictable definitions have none of the project's code.
      scripts: {} as KernelParts['scripts'],
    });
    const lower = addComponentLayers(addSpaceLayers({ kernel, actors: new Actors(kernel) }));
    this.layers = addAbilityLayers(addTargetingLayers(addAttributeLayers(lower)));
    kernel.work.begin('prediction');
    this.owner = valueOf(this.layers.actors.spawn({ id: state.owner, class: ROOT_ACTOR_CLASS, location }));
    this.layers.systems.create(this.owner, 'class');
    const tags = Object.entries(state.tags).flatMap(([tag, count]) => Array<string>(count).fill(tag));
    this.layers.tags.restore(this.owner, tags);
    this.#restoreAttributes();
    for (const effect of state.effects) this.#restoreEffect(effect);
    this.#explainTheRest();
    this.#restoreGrants();
  }

  set time(seconds: number) {
    this.layers.kernel.header.timeUs = toMicroseconds(seconds);
  }

  /** Its running cues are the server's, since only a cue event may end one. */
  describe(): SystemState {
    const { owner, state } = this;
    const { systems, lasting, abilities } = this.layers;
    const { attributes, tags } = systems.describe(owner) as Pick<SystemState, 'attributes' | 'tags'>;
    const effects = lasting.store.on(owner).filter(({ effect }) => effect !== UNEXPLAINED);
    return {
      ...state,
      attributes,
      tags,
      effects: effects.map((active) => ({
        handle: active.id,
        effect: active.effect,
        source: active.source.id || null,
        level: active.level,
        stacks: active.stacks,
        inhibited: active.isInhibited,
        tags: active.tags,
        endsAt: active.expiry && toSeconds(active.expiry.atUs),
      })),
      abilities: state.abilities.map((grant) => ({
        ...grant,
        activations: abilities.runsOf(owner, grant).map(({ id }) => id),
      })),
    };
  }

  /** Views do not name attribute sets, so each attribute goes to the first set that the system has the whole of. */
  #restoreAttributes(): void {
    const { content } = this.layers.kernel;
    const { attributes } = this.state;
    const sets = content.catalog
      .list(ATTRIBUTE_SETS)
      .map(({ name }) => ({ name, rules: attributeSetOf(content, name).rules }))
      .filter(({ rules }) => [...rules.keys()].every((name) => Object.hasOwn(attributes, name)))
      .sort((first, second) => second.rules.size - first.rules.size);
    this.layers.attributes.store.part.set(this.owner, {
      sets: sets.map(({ name }) => ({ name, owners: [], holders: [BY_CLASS] })),
      values: Object.entries(attributes).map(([name, values]) => ({
        name,
        set: sets.find(({ rules }) => rules.has(name))?.name ?? UNEXPLAINED,
        ...values,
      })),
    });
  }

  #restoreEffect({
    handle,
    effect,
    source,
    level,
    stacks,
    inhibited,
    tags,
    endsAt,
  }: EffectState): ActiveEffect {
    const { layers, owner } = this;
    const definition = layers.lasting.store.definitionOf({ effect });
    const spec = {
      ...specFrom(layers.systems, effect, owner),
      source: source === owner.id ? refTo(owner) : { id: source ?? '', serial: NO_SUCH_SERIAL },
      level,
      stacks,
    };
    const captured = captureModifiers(definition, new Evaluation(layers, spec, owner));
    const active: ActiveEffect = {
      ...spec,
      id: handle,
      serial: layers.kernel.nextSerial(),
      target: owner.id,
      owners: [],
      holders: [],
      modifiers: captured.filter(({ magnitude }) => Number.isFinite(magnitude)),
      countsStacks: definition.stacking?.factorInStackCount ?? true,
      tags,
      cues: [],
      remembered: null,
      isInhibited: inhibited,
      durationUs: null,
      expiry: endsAt === null ? null : { atUs: toMicroseconds(endsAt), serial: layers.kernel.nextSerial() },
      periodUs: null,
      nextTick: null,
    };
    layers.lasting.store.add(owner, active);
    layers.lasting.live.track(owner, active);
    return active;
  }

  /** Makes each current value come out as the server says that it is. */
  #explainTheRest(): void {
    const { attributes } = this.layers;
    const gaps = attributes.store.all(this.owner).flatMap((attribute) => {
      const unclamped = attributes.unclamped(this.owner, attribute.name, attribute.base);
      const bounds = attributes.store.boundsOf(this.owner, attributes.store.ruleOf(attribute));
      if (clamp(unclamped, bounds) === attribute.current) return [];
      const magnitude = attribute.current - unclamped;
      return [
        { index: 0, attribute: attribute.name, op: 'AddFinal', channel: LAST_CHANNEL, magnitude } as const,
      ];
    });
    if (gaps.length === 0) return;
    const rest = { source: null, level: 1, stacks: 1, inhibited: false, tags: [], endsAt: null };
    this.#restoreEffect({ handle: UNEXPLAINED, effect: UNEXPLAINED, ...rest }).modifiers = gaps;
  }

  #restoreGrants(): void {
    const { owner, state } = this;
    const { abilities, activations } = this.layers;
    const running: Activation[] = [];
    const grants = state.abilities.map(({ handle, ability, level, input, activations: ids }) => {
      const grant = { handle, ability, owners: [], claims: [{ holder: BY_CLASS, level, input }] };
      running.push(...ids.map((id) => ({ ...activations.create(owner, grant, {}), id })));
      return grant;
    });
    abilities.setGrants(owner, grants);
    abilities.setRunning(owner, running);
  }
}
