import * as z from 'zod';
import { foldName } from '../kernel/names.js';
import { caselessEnum, namedRecord } from '../kernel/schemas.js';
import { boxAt, capsuleAt, extentsOf, sphereAt, type Body } from './body.js';
import { ZERO_VECTOR, type Rotation, type Vector } from './transform.js';
import { axesOf, UPRIGHT } from './vector.js';

/** More than the world's diagonal. */
export const LARGEST_SIZE = 1e10;

/** Folded. */
export const MOVEMENT_CHANNEL = 'pawn';

let lastChannel = { name: '', folded: '' };

/** As `foldName`. Searches nearly always repeat a channel, and a string made afresh has to be hashed afresh. */
export function foldChannel(name: string): string {
  if (name !== lastChannel.name) lastChannel = { name, folded: foldName(name) };
  return lastChannel.folded;
}

export const SHAPE_FIELDS = {
  Line: [],
  SourceComponent: [],
  Sphere: ['radius'],
  Box: ['halfExtents'],
  Capsule: ['radius', 'halfHeight'],
  Cylinder: ['radius', 'halfHeight'],
  Cone: ['radius', 'halfAngle'],
} as const;

const SIZE_FIELDS = ['radius', 'halfHeight', 'halfExtents', 'halfAngle'] as const;

/** A refinement: a shape has the sizes that it needs, and no others. */
export function checkShapeFields(
  given: { shape: unknown } & Partial<Record<(typeof SIZE_FIELDS)[number], unknown>>,
  context: z.RefinementCtx,
): void {
  if (typeof given.shape !== 'string') return;
  const needed: readonly string[] = SHAPE_FIELDS[given.shape as keyof typeof SHAPE_FIELDS];
  for (const field of SIZE_FIELDS) {
    if (needed.includes(field) === (given[field] !== undefined)) continue;
    context.addIssue({
      code: 'custom',
      path: [field],
      message: `A ${given.shape} ${needed.includes(field) ? 'needs' : 'has no'} ${field}.`,
    });
  }
}

const sizeSchema = z.number().positive("A collider's size is above 0.").max(LARGEST_SIZE);

export const colliderSchema = z
  .strictObject({
    shape: caselessEnum(['Sphere', 'Capsule', 'Box']),
    radius: sizeSchema.optional(),
    halfHeight: sizeSchema.optional().describe('Includes the cap.'),
    halfExtents: z.strictObject({ x: sizeSchema, y: sizeSchema, z: sizeSchema }).optional(),
    responses: namedRecord(caselessEnum(['Block', 'Overlap', 'Ignore']))
      .optional()
      .describe('By channel, or `default` for the rest. Block by default.'),
  })
  .superRefine(checkShapeFields);

export type Collider = z.output<typeof colliderSchema>;
export type Response = NonNullable<Collider['responses']>[string];

/** A box turns with its actor, and a capsule stays upright. With no collider, an actor is a point. */
export function bodyOf(collider: Collider | null, location: Vector, rotation: Rotation): Body {
  if (collider?.halfExtents) return boxAt(location, axesOf(rotation), collider.halfExtents);
  return collider?.halfHeight
    ? capsuleAt(location, UPRIGHT, collider.radius ?? 0, collider.halfHeight)
    : sphereAt(location, collider?.radius ?? 0);
}

/** What searches need of a collider wherever it stands, worked out once. */
export class Hull {
  /** Around the origin. */
  readonly body: Body;
  /** Of its bounds. */
  readonly half: Vector;
  /** Whether it stops movers. */
  readonly isSolid: boolean;
  readonly #responses = new Map<string, Response>();
  #fallback: Response = 'Block';
  #lastChannel: string | undefined;
  #lastResponse: Response = 'Block';

  constructor(collider: Collider | null, rotation: Rotation) {
    this.body = bodyOf(collider, ZERO_VECTOR, rotation);
    this.half = extentsOf(this.body);
    for (const [name, response] of Object.entries(collider?.responses ?? {})) {
      const channel = foldName(name);
      if (!this.#responses.has(channel)) this.#responses.set(channel, response);
      if (channel === 'default') this.#fallback = response;
    }
    this.isSolid = collider !== null && this.responseTo(MOVEMENT_CHANNEL) === 'Block';
  }

  /** `channel` is folded. */
  responseTo(channel: string): Response {
    // A search asks the same of every actor that shares this hull.
    if (channel !== this.#lastChannel) {
      this.#lastChannel = channel;
      this.#lastResponse = this.#responses.get(channel) ?? this.#fallback;
    }
    return this.#lastResponse;
  }
}
