import * as z from 'zod';
import { actorLineage } from '../actors/actor-classes.js';
import { onActorSchema, settledView, withActor } from '../actors/actor-commands.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor, ActorFields } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { defineCommand } from '../kernel/command.js';
import { reference } from '../kernel/markers.js';
import { bySerial } from '../kernel/records.js';
import type { Result } from '../kernel/result.js';
import {
  isZero,
  rotationSchema,
  vectorSchema,
  WORLD_EXTENT,
  ZERO_VECTOR,
  type Rotation,
  type Vector,
} from '../spatial/transform.js';
import { normalise, scale, subtract } from '../spatial/vector.js';

/** As a character's in Unreal. */
const DEFAULT_MOVE_SPEED = 600;

export const moveSpeedFields = {
  moveSpeed: z
    .union([z.number().min(0).max(WORLD_EXTENT), reference(ATTRIBUTES)])
    .optional()
    .describe(
      `In centimetres a second, or an attribute's name. Inherited, and ${DEFAULT_MOVE_SPEED} by default.`,
    ),
};

/** Actors that were told to move. Their velocity follows their speed attribute, so a slow or a stun takes hold at once. */
export class Steering {
  readonly #direction: ActorPart<Vector>;
  /** So that a change of an attribute costs nothing in a world where nobody steers. */
  readonly #steered = new Set<Actor>();
  #isStale = false;

  constructor(private readonly layers: AttributeLayers) {
    const { kernel, actors, attributes, systems } = layers;
    this.#direction = new ActorPart<Vector>(kernel, actors, 'steering', vectorSchema, () => ZERO_VECTOR);
    for (const actor of actors.all()) if (this.#direction.get(actor)) this.#steered.add(actor);
    actors.addAspect<ActorFields>({
      updated: (actor, { velocity, playerState }) => {
        if (velocity) this.#forget(actor);
        else if (playerState !== undefined) this.#refresh(actor);
      },
      destroying: (actor) => this.#forget(actor),
    });
    attributes.changed.listen(({ owner }) => this.#refreshUsers(owner));
    systems.created.listen((owner) => this.#refreshUsers(owner));
    systems.removed.listen((owner) => this.#refreshUsers(owner));
    // A feature that leaves takes its attributes with it, which is not announced as a change.
    kernel.sources.released.listen(() => void (this.#isStale = true));
    kernel.definitions.withdrawn.listen(() => void (this.#isStale = true));
    kernel.work.addSettler(() => {
      if (!this.#isStale) return false;
      this.#isStale = false;
      for (const actor of [...this.#steered].sort(bySerial)) this.#refresh(actor);
      return true;
    });
  }

  move(actor: Actor, direction: Vector, rotation: Rotation | undefined): Result<Actor> {
    return this.#go(actor, normalise(direction), rotation);
  }

  #go(actor: Actor, direction: Vector | undefined, rotation?: Rotation): Result<Actor> {
    const velocity = this.#velocityOf(actor, direction ?? ZERO_VECTOR);
    const updated = this.layers.actors.update(actor, { velocity, ...(rotation && { rotation }) });
    if (direction && typeof this.#speedRuleOf(actor) === 'string') {
      this.#direction.set(actor, direction);
      this.#steered.add(actor);
    }
    return updated;
  }

  #refreshUsers(owner: Actor): void {
    if (this.#steered.size === 0) return;
    for (const actor of [owner, ...this.layers.actors.linkedTo(owner)]) this.#refresh(actor);
  }

  #refresh(actor: Actor): void {
    const direction = this.#direction.get(actor);
    if (direction && !isZero(subtract(this.#velocityOf(actor, direction), actor.velocity)))
      this.#go(actor, direction);
  }

  /** An actor that lacks its speed attribute stands still. */
  #velocityOf(actor: Actor, direction: Vector): Vector {
    const { attributes, systems } = this.layers;
    const rule = this.#speedRuleOf(actor);
    const speed =
      typeof rule === 'number' ? rule : (attributes.store.find(systems.ownerFor(actor), rule)?.current ?? 0);
    return scale(direction, Math.max(0, Math.min(WORLD_EXTENT, speed)));
  }

  #forget(actor: Actor): void {
    if (this.#steered.delete(actor)) this.#direction.clear(actor);
  }

  #speedRuleOf(actor: Actor): number | string {
    const { definitions } = actorLineage<{ moveSpeed?: number | string }>(
      this.layers.kernel.content,
      actor.class,
    );
    return definitions.findLast(({ moveSpeed }) => moveSpeed !== undefined)?.moveSpeed ?? DEFAULT_MOVE_SPEED;
  }
}

export const moveActor = defineCommand({
  type: 'moveActor',
  schema: onActorSchema.extend({
    direction: vectorSchema.describe('Its length does not matter. Zero stops the actor.'),
    rotation: rotationSchema.optional(),
  }),
  run: (layers: AttributeLayers & { readonly steering: Steering }, { actor, direction, rotation }) =>
    withActor(layers, actor, (found) =>
      settledView(layers, layers.steering.move(found, direction, rotation)),
    ),
});
