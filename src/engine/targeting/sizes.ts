import * as z from 'zod';
import { CURVES } from '../curves/curve-tables.js';
import { reference } from '../kernel/markers.js';
import { nameSchema } from '../kernel/schemas.js';
import { LARGEST_SIZE } from '../spatial/collider.js';
import { isZero, rotationSchema, vectorSchema } from '../spatial/transform.js';

export const plainSizeSchema = z.number().min(0, 'A size cannot be negative.').max(LARGEST_SIZE);

/** A number, or a curve that is read at the request's level. */
export const sizeSchema = z.union([
  plainSizeSchema,
  z.strictObject({ value: plainSizeSchema.default(1), curve: reference(CURVES).optional() }),
]);

export type Size = z.output<typeof sizeSchema>;

export const extentsSchema = z.strictObject({
  x: sizeSchema.default(0),
  y: sizeSchema.default(0),
  z: sizeSchema.default(0),
});

export const plainExtentsSchema = z.strictObject({
  x: plainSizeSchema.default(0),
  y: plainSizeSchema.default(0),
  z: plainSizeSchema.default(0),
});

export const directionSchema = vectorSchema.refine(
  (direction) => !isZero(direction),
  'A direction cannot be zero.',
);

export const channelSchema = nameSchema.default('Visibility');

/** What a request, or an actor for all its requests, overrides in a preset's trace. */
export const traceParamsSchema = z
  .strictObject({
    direction: directionSchema,
    length: plainSizeSchema,
    radius: plainSizeSchema,
    halfExtents: plainExtentsSchema,
    rotation: rotationSchema,
    scale: z
      .union([
        plainSizeSchema,
        z.strictObject({
          x: plainSizeSchema.default(1),
          y: plainSizeSchema.default(1),
          z: plainSizeSchema.default(1),
        }),
      ])
      .describe('Of the swept shape.'),
    ignore: z.array(z.string().max(128)).max(10_000).describe("Actors' ids, which no selection takes."),
  })
  .partial();

export type TraceParams = z.output<typeof traceParamsSchema>;
