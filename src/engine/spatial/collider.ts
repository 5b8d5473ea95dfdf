import * as z from 'zod';
import { foldName } from '../kernel/names.js';
import { caselessEnum, namedRecord } from '../kernel/schemas.js';
import { boxAt, capsuleAt, sphereAt, type Body } from './body.js';
import type { Rotation, Vector } from './transform.js';
import { axesOf, UPRIGHT } from './vector.js';

/** More than the world's diagonal. */
export const LARGEST_SIZE = 1e10;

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

/** `channel` is folded. */
export function responseOf({ responses }: Collider, channel: string): Response {
  let fallback: Response = 'Block';
  for (const name in responses) {
    const folded = foldName(name);
    if (folded === channel) return responses[name] ?? fallback;
    if (folded === 'default') fallback = responses[name] ?? fallback;
  }
  return fallback;
}
