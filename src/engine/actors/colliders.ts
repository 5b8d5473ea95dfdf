import * as z from 'zod';
import { quote } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { NameMap } from '../kernel/name-map.js';
import { didYouMean } from '../kernel/names.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import { namedRecord } from '../kernel/schemas.js';
import type { WorldContent } from '../kernel/world-content.js';
import { colliderSchema, type Collider } from '../spatial/collider.js';
import { vectorSchema, type Vector } from '../spatial/transform.js';
import { add, axesOf, toWorld } from '../spatial/vector.js';
import { actorLineage } from './actor-classes.js';
import { ActorPart } from './actor-part.js';
import type { Actor } from './actor.js';
import type { Actors } from './actors.js';

export const colliderFields = {
  collider: colliderSchema
    .nullable()
    .optional()
    .describe("In place of the class's, or its parent's. With null it is a point."),
};

export const socketFields = {
  sockets: namedRecord(vectorSchema)
    .optional()
    .describe("Named points in the actor's own frame, added to its parent's."),
};

export type ColliderFields = z.output<z.ZodObject<typeof colliderFields>>;

interface ClassShape {
  readonly collider: Collider | null;
  readonly sockets: NameMap<Vector>;
}

function resolve(content: WorldContent, className: string): ClassShape {
  const { definitions } = actorLineage<ColliderFields & { sockets?: Record<string, Vector> }>(
    content,
    className,
  );
  return {
    collider: definitions.findLast(({ collider }) => collider !== undefined)?.collider ?? null,
    sockets: new NameMap(definitions.flatMap(({ sockets = {} }) => Object.entries(sockets))),
  };
}

/** Each actor's collider and sockets. */
export class Colliders {
  /** Only of those that do not use their class's. */
  readonly #own: ActorPart<Collider | null>;

  constructor(
    private readonly kernel: Kernel,
    actors: Actors,
  ) {
    this.#own = new ActorPart(kernel, actors, 'collider', z.nullable(colliderSchema), () => null);
    actors.addAspect<ColliderFields>({
      announce: (actor, { collider = this.of(actor) }) => ({ collider }),
      spawned: (actor, { collider }) => collider !== undefined && this.#own.set(actor, collider),
      updated: (actor, { collider }) => {
        if (collider === undefined) return;
        this.#own.set(actor, collider);
        actors.emit('actor.updated', actor, { collider });
      },
      describe: (actor) => ({ collider: this.of(actor) }),
    });
  }

  of(actor: Actor): Collider | null {
    const own = this.#own.get(actor);
    return own === undefined ? this.kernel.content.derive(resolve, actor.class).collider : own;
  }

  /** In the world. */
  socketOf(actor: Actor, name: string): Result<Vector> {
    const { sockets } = this.kernel.content.derive(resolve, actor.class);
    const socket = sockets.get(name);
    if (socket) return succeed(add(actor.location, toWorld(axesOf(actor.rotation), socket)));
    return refuse(
      'unknown_reference',
      `The class ${actor.class} has no socket ${quote(name)}.${didYouMean(name, sockets.names())}`,
    );
  }
}
