import * as z from 'zod';
import { actorLineage } from '../actors/actor-classes.js';
import { onActorSchema, settledView, withActor } from '../actors/actor-commands.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor, ActorFields } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { defineCommand } from '../kernel/command.js';
import { reference } from '../kernel/markers.js';
import type { Result } from '../kernel/result.js';
import {
  rotationSchema,
  vectorSchema,
  WORLD_EXTENT,
  ZERO_VECTOR,
  type Rotation,
  type Vector,
} from '../spatial/transform.js';
import { normalise, scale } from '../spatial/vector.js';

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

  constructor(private readonly layers: AttributeLayers) {
    const { kernel, actors, attributes } = layers;
    this.#direction = new ActorPart<Vector>(kernel, actors, 'steering', vectorSchema, () => ZERO_VECTOR);
    for (const actor of actors.all()) if (this.#direction.get(actor)) this.#steered.add(actor);
    actors.addAspect<ActorFields>({
      updated: (actor, { velocity }) => velocity && this.#forget(actor),
      destroying: (actor) => this.#forget(actor),
    });
    attributes.changed.listen(({ owner, attribute, previous }) => {
      if (this.#steered.size === 0 || attribute.current === previous) return;
      for (const actor of [owner, ...actors.linkedTo(owner)]) {
        const direction = this.#direction.get(actor);
        if (
          direction &&
          this.#speedRuleOf(actor) === attribute.name &&
          layers.systems.ownerFor(actor) === owner
        )
          this.#go(actor, direction);
      }
    });
  }

  move(actor: Actor, direction: Vector, rotation: Rotation | undefined): Result<Actor> {
    return this.#go(actor, normalise(direction), rotation);
  }

  #go(actor: Actor, direction: Vector | undefined, rotation?: Rotation): Result<Actor> {
    const { actors, attributes, systems } = this.layers;
    const rule = this.#speedRuleOf(actor);
    const speed =
      typeof rule === 'number' ? rule : (attributes.store.find(systems.ownerFor(actor), rule)?.current ?? 0);
    const velocity = scale(direction ?? ZERO_VECTOR, Math.max(0, Math.min(WORLD_EXTENT, speed)));
    const updated = actors.update(actor, { velocity, ...(rotation && { rotation }) });
    if (direction && typeof rule === 'string') {
      this.#direction.set(actor, direction);
      this.#steered.add(actor);
    }
    return updated;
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
