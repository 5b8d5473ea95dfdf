import { ABILITIES, type AbilityDefinition } from '../abilities/ability-definition.js';
import type { Activation } from '../abilities/ability-records.js';
import { replicationModeOf } from '../abilities/class-systems.js';
import { ACTOR_CLASSES, actorClassTree, ROOT_ACTOR_CLASS } from '../actors/actor-classes.js';
import { ATTRIBUTE_SETS, type AttributeSetDefinition } from '../attributes/attribute-sets.js';
import { CURVE_TABLES } from '../curves/curve-tables.js';
import { applyEffectTo } from '../effects/application.js';
import type { EffectSite } from '../effects/effect-component.js';
import { EFFECTS, type EffectDefinition } from '../effects/effect-definition.js';
import type { EffectSpec } from '../effects/effect-spec.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import type { LinkedDefinition } from '../kernel/definition-catalog.js';
import { quote } from '../kernel/findings.js';
import type { WorldEvent } from '../kernel/kernel.js';
import { findFields } from '../kernel/plain-data.js';
import { mapResult, refuse, type Result } from '../kernel/result.js';
import { toSeconds } from '../kernel/time.js';
import { WorldContent } from '../kernel/world-content.js';
import type { UsableDefinitions } from '../players/usable-definitions.js';
import { ZERO_VECTOR, type Vector } from '../spatial/transform.js';
import { TAGS } from '../tags/tag-name.js';
import { predictableAbility, predictableAttributeSet, predictableEffect } from './predictable.js';
import { PREDICTED_STEPS, predictedComponents } from './predicted-types.js';
import { Stage } from './stage.js';
import type { EffectState, SystemState } from './system-state.js';

export interface Wish {
  readonly key: string;
  readonly ability: string;
  readonly targets?: readonly string[] | undefined;
  readonly location?: Partial<Vector> | undefined;
  /** Where the avatar is. */
  readonly origin?: Vector | undefined;
  /** Of the system's owner. */
  readonly ownerClass?: string | undefined;
}

export interface Application extends Pick<EffectState, 'tags' | 'endsAt' | 'stacks'> {
  readonly spec: EffectSpec;
  /** Set by its holder, once it is a cooldown that has run out. */
  hasLapsed: boolean;
}

/** What an activation did, and not the activation itself: it is laid over later states without being judged again. */
export interface Prediction {
  readonly key: string;
  readonly time: number;
  readonly applications: readonly Application[];
  readonly cues: readonly WorldEvent['data'][];
  /** The server will not show its effects, so they are not listed, and nothing says when they end. */
  readonly hidesEffects: boolean;
  /** Present if it came to a wait. */
  readonly running: Activation | undefined;
}

export interface Premises {
  /** As the server last told it. */
  readonly system: SystemState;
  /** The handles of its effects that count as over. */
  readonly lapsed: ReadonlySet<string>;
  /** Oldest first. */
  readonly predictions: readonly Prediction[];
}

/** Runs a player's activations ahead of the server, on the server's own rules. It keeps no state of a system. */
export class Predictor {
  readonly #content = new WorldContent();
  readonly #abilities: ReadonlyMap<string, AbilityDefinition>;
  #witness: ((site: EffectSite) => void) | undefined;

  constructor(definitions: Partial<UsableDefinitions> = {}) {
    const {
      abilities = {},
      effects = {},
      attributeSets = {},
      curveTables = {},
      actorClasses = {},
      tags = [],
    } = definitions;
    this.#abilities = new Map(Object.entries(abilities as Record<string, AbilityDefinition>));
    const sets = attributeSets as Record<string, AttributeSetDefinition>;
    const attributes = Object.values(sets).flatMap((set) => Object.keys(set.attributes));
    this.#content.setTypes(null, {
      steps: PREDICTED_STEPS,
      effectComponents: predictedComponents(() => this.#witness),
    });
    this.#content.setDefinitions(null, {
      owner: null,
      sections: new Map([
        [ABILITIES, linked(abilities as Record<string, AbilityDefinition>, predictableAbility)],
        [EFFECTS, linked(effects as Record<string, EffectDefinition>, predictableEffect)],
        [ATTRIBUTE_SETS, linked(sets, predictableAttributeSet)],
        [CURVE_TABLES, linked(curveTables, (table) => table)],
        [ACTOR_CLASSES, linked(actorClasses, (actorClass) => actorClass)],
      ]),
      declarations: [
        ...actorClassTree.declarations,
        ...tags.map((name) => ({ section: TAGS, name, owner: null })),
        ...attributes.map((name) => ({ section: ATTRIBUTES, name, owner: null })),
      ],
    });
  }

  /** Nothing for an ability that it has no definition of. */
  netExecutionOf(ability: string): AbilityDefinition['netExecution'] | undefined {
    return this.#abilities.get(ability)?.netExecution;
  }

  mayAwaitPress(ability: string): boolean {
    return findFields(this.#abilities.get(ability), 'type').some(({ value }) => value === 'WaitInputPress');
  }

  /** The system with the predictions laid over it. */
  project(premises: Premises): SystemState {
    const { system, lapsed, predictions } = premises;
    if (lapsed.size === 0 && predictions.length === 0) return system;
    const started = predictions.flatMap(({ cues }) => cues.filter(({ event }) => event === 'OnActive'));
    const cues = new Set([...system.cues, ...started.map(({ tag }) => String(tag))]);
    const isHidden = predictions.some(({ hidesEffects }) => hidesEffects);
    return { ...this.#stage(premises).describe(), cues: [...cues], ...(isHidden && { effects: [] }) };
  }

  /** Runs an activation at `time`, up to its first wait. */
  predict(premises: Premises, wish: Wish, time: number): Result<Prediction> {
    const { key, ability, targets = [], location, origin, ownerClass = ROOT_ACTOR_CLASS } = wish;
    const hidesEffects = replicationModeOf(this.#content, ownerClass) === 'Minimal';
    const stage = this.#stage(premises, origin);
    const { owner, layers } = stage;
    const grant = layers.abilities.findGrant(owner, ability);
    if (!grant) return refuse('not_found', `The player has not been granted ${quote(ability)}.`);
    stage.time = time;
    stage.events.length = 0;

    const applications: Application[] = [];
    const stacksBefore = new Map(layers.lasting.store.on(owner).map(({ id, stacks }) => [id, stacks]));
    this.#witness = ({ spec, active }) => {
      const stacks = Math.max(1, spec.stacks - (stacksBefore.get(active?.id ?? '') ?? 0));
      if (active) stacksBefore.set(active.id, active.stacks);
      const endsAt = active?.expiry && !hidesEffects ? toSeconds(active.expiry.atUs) : null;
      applications.push({
        spec: { ...spec, stacks },
        tags: active?.tags ?? [],
        endsAt,
        stacks: spec.stacks,
        hasLapsed: false,
      });
    };
    try {
      const aim = {
        targets: targets.length > 0 ? [] : null,
        location: location ? { ...ZERO_VECTOR, ...location } : null,
      };
      const started = layers.activations.activate(owner, grant, { player: { seesEffects: true, aim } });
      layers.kernel.work.finish();
      return mapResult(started, (activation) => ({
        key,
        time,
        applications,
        hidesEffects,
        cues: stage.events
          .filter(({ type, data }) => type === 'cue' && data.event !== 'Removed')
          .map(({ data }) => data),
        running: layers.abilities.ownerOf(activation) && { ...activation, id: `predicted-${key}`, waits: [] },
      }));
    } finally {
      this.#witness = undefined;
    }
  }

  #stage({ system, lapsed, predictions }: Premises, location?: Vector): Stage {
    const stage = new Stage(this.#content, system, location);
    const { owner, layers } = stage;
    const { lasting, abilities, activations, tags, kernel } = layers;
    for (const active of lasting.store.on(owner))
      if (lapsed.has(active.id)) lasting.remove(active, 'teardown');
    for (const { key, time, applications, running } of predictions) {
      stage.time = time;
      if (running) {
        if (abilities.definitionOf(running).retrigger)
          abilities.runsOf(owner, running).forEach((run) => activations.end(run));
        abilities.setRunning(owner, [...abilities.runningOn(owner), running]);
        tags.change(owner, running.ownedTags, []);
      }
      for (const [index, { spec, hasLapsed }] of applications.entries()) {
        const before = lasting.store.on(owner);
        const applied = hasLapsed ? undefined : applyEffectTo(layers, owner, spec);
        if (applied?.ok && applied.value && !before.includes(applied.value))
          applied.value.id = `predicted-${key}-${index}`;
      }
      kernel.work.finish();
    }
    return stage;
  }
}

function linked<Definition>(
  byName: Readonly<Record<string, Definition>>,
  reduce: (definition: Definition) => Definition,
): LinkedDefinition[] {
  return Object.entries(byName).map(([name, definition]) => ({
    name,
    owner: null,
    file: '',
    definition: reduce(definition),
  }));
}
