import type { Issue } from '../kernel/issues.js';
import type { TypedEntry } from '../kernel/markers.js';
import { foldName } from '../kernel/names.js';
import { succeed, type Result } from '../kernel/result.js';
import type { ValuePath } from '../kernel/schemas.js';
import type { Vector } from '../spatial/transform.js';
import type { SimulatedWorld, Simulation } from '../world/simulation.js';
import type { Action, Scenario } from './scenario.js';

/** Thrown when a scenario turns out to be wrong only as it runs. */
export class WrongScenario extends Error {
  constructor(readonly issue: Issue) {
    super(issue.message);
  }
}

interface SystemView {
  readonly avatar: string | null;
  readonly abilities: readonly { readonly ability: string; readonly level: number }[];
}

/** One run's world, and the commands that a scenario's words stand for. */
export class Stage {
  readonly world: SimulatedWorld;

  constructor(
    private readonly simulation: Simulation,
    private readonly scenario: Scenario,
    private readonly level: number,
    seed: number,
  ) {
    const { features, experience, tickRate, actors } = scenario;
    for (const feature of features) simulation.activate(feature);
    this.world = simulation.createWorld({ seed, tickRate });
    if (experience !== undefined) this.#insist({ type: 'setExperience', experience }, ['experience']);
    for (const [id, actor] of Object.entries(actors)) this.#enter(id, actor);
  }

  /** Undefined if the actor is gone, or lacks what is asked for. */
  read<View>(query: TypedEntry): View | undefined {
    try {
      return this.world.read(query) as View;
    } catch (thrown) {
      if (thrown instanceof Error && 'code' in thrown) return undefined;
      throw thrown;
    }
  }

  perform(action: Action): Result<unknown> {
    const { cast, apply, move, activate, deactivate, command, actor = '', target, setByCaller } = action;
    if (command) return this.world.attempt(command);
    if (move) return this.world.attempt({ type: 'moveActor', actor: this.#bodyOf(actor), direction: move });
    if (cast !== undefined) return this.#cast(actor, cast, action);
    if (apply !== undefined) {
      const fields = {
        source: action.actor,
        level: this.#levelOf(actor),
        stacks: action.stacks,
        setByCaller,
      };
      return this.world.attempt({ type: 'applyEffect', actor: target, effect: apply, ...fields });
    }
    if (activate !== undefined) this.simulation.activate(activate);
    if (deactivate !== undefined) this.simulation.deactivate(deactivate);
    return succeed(undefined);
  }

  #enter(id: string, given: Scenario['actors'][string]): void {
    const { team, location, rotation } = given;
    const path = ['actors', id];
    if (given.class === undefined && this.scenario.experience === undefined)
      throw new WrongScenario({
        path,
        message: 'Give it a "class", or name an "experience" for it to be a player of.',
      });
    const kind =
      given.class === undefined ? { type: 'addPlayer' } : { type: 'spawnActor', class: given.class };
    this.#insist({ ...kind, id, team, location, rotation }, path);
    for (const [attribute, base] of Object.entries(given.attributes))
      this.#insist({ type: 'setAttribute', actor: id, attribute, base }, [...path, 'attributes', attribute]);
    for (const [index, ability] of given.abilities.entries())
      this.#insist({ type: 'grantAbility', actor: id, ability }, [...path, 'abilities', index]);
  }

  /** A feature may have granted the ability a moment ago, so its level is seen to at each cast. */
  #cast(actor: string, ability: string, { target, location, setByCaller }: Action): Result<unknown> {
    const level = this.#levelOf(actor);
    const grants = this.read<SystemView>({ type: 'getAbilitySystem', actor })?.abilities ?? [];
    if (grants.some((grant) => foldName(grant.ability) === foldName(ability) && grant.level < level))
      this.world.attempt({ type: 'grantAbility', actor, ability, level });
    const body =
      target === undefined
        ? undefined
        : this.read<{ id: string; location: Vector }>({ type: 'getActor', actor: this.#bodyOf(target) });
    const aim = { targets: body && [body.id], location: location ?? body?.location };
    return this.world.attempt({ type: 'activateAbility', actor, ability, ...aim, setByCaller });
  }

  #bodyOf(actor: string): string {
    return this.read<SystemView>({ type: 'getAbilitySystem', actor })?.avatar ?? actor;
  }

  #levelOf(actor: string): number {
    return this.scenario.actors[actor]?.level ?? this.level;
  }

  #insist(command: TypedEntry, path: ValuePath): void {
    const result = this.world.attempt(command);
    if (!result.ok) throw new WrongScenario({ path, message: result.error.detail });
  }
}
