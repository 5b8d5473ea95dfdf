import * as z from 'zod';
import { caselessEnum } from '../../kernel/schemas.js';
import { boxAt, capsuleAt, sphereAt, type Body } from '../../spatial/body.js';
import { checkShapeFields, foldChannel } from '../../spatial/collider.js';
import { rotationSchema, vectorSchema, type Vector } from '../../spatial/transform.js';
import { axesOf, compose, type Axes } from '../../spatial/vector.js';
import { coneAt, cylinderAt, type Volume } from '../../spatial/volumes.js';
import type { Search } from '../search.js';
import { channelSchema, extentsSchema, sizeSchema } from '../sizes.js';
import { defineTask } from '../targeting-task.js';
import { leftOutBy, selectionFields } from './selection.js';

export const sizeFields = {
  radius: sizeSchema.optional(),
  halfHeight: sizeSchema.optional().describe("A capsule's includes the cap."),
  halfExtents: extentsSchema.optional(),
};

export interface Sizes {
  readonly radius: number;
  readonly halfHeight: number;
  readonly halfExtents: Vector;
}

export function sizesOf(
  { radius, halfHeight, halfExtents }: z.output<z.ZodObject<typeof sizeFields>>,
  search: Search,
): Sizes {
  return {
    radius: search.sizeOf(radius),
    halfHeight: search.sizeOf(halfHeight),
    halfExtents: {
      x: search.sizeOf(halfExtents?.x),
      y: search.sizeOf(halfExtents?.y),
      z: search.sizeOf(halfExtents?.z),
    },
  };
}

/** Anything but a box or a capsule is a sphere, and a line is one of no size. */
export function bodyAt(
  shape: string,
  center: Vector,
  axes: Axes,
  { radius, halfHeight, halfExtents }: Sizes,
): Body {
  if (shape === 'Box') return boxAt(center, axes, halfExtents);
  return shape === 'Capsule'
    ? capsuleAt(center, axes, radius, halfHeight)
    : sphereAt(center, shape === 'Line' ? 0 : radius);
}

/** A capsule collider stays upright however its actor leans, and an actor with no collider is a point. */
function sourceShapeOf(search: Search): { shape: string; frame: Axes; sizes: Sizes } {
  const { source } = search.request;
  const collider = search.layers.colliders.of(source) ?? { shape: 'Sphere' };
  const frame =
    collider.shape === 'Capsule' ? axesOf({ ...source.rotation, pitch: 0, roll: 0 }) : search.axes;
  return { shape: collider.shape, frame, sizes: sizesOf(collider, search) };
}

const areaSchema = z
  .strictObject({
    shape: caselessEnum(['Sphere', 'Box', 'Capsule', 'Cylinder', 'Cone', 'SourceComponent']).default(
      'Sphere',
    ),
    ...sizeFields,
    halfAngle: z
      .union([z.number().min(0).max(180), sizeSchema.options[1]])
      .optional()
      .describe("A cone's, in degrees."),
    offset: vectorSchema.prefault({}).describe("From the origin, in the source's frame."),
    rotation: rotationSchema.prefault({}).describe("In the source's frame."),
    channel: channelSchema,
    ...selectionFields,
  })
  .superRefine(checkShapeFields);

function turnedAreaOf(params: z.output<typeof areaSchema>, search: Search, center: Vector): Body | Volume {
  const { shape, frame, sizes } =
    params.shape === 'SourceComponent'
      ? sourceShapeOf(search)
      : { shape: params.shape, frame: search.axes, sizes: sizesOf(params, search) };
  const axes = compose(frame, axesOf(params.rotation));
  const halfAngle = Math.min(180, search.sizeOf(params.halfAngle));
  if (search.request.isDebug)
    search.shapes.push({
      task: search.task,
      shape,
      center,
      forward: axes[0],
      up: axes[2],
      ...sizes,
      halfAngle,
    });
  if (shape === 'Cone') return coneAt(center, axes, sizes.radius, halfAngle);
  if (shape === 'Cylinder') return cylinderAt(center, axes, sizes.radius, sizes.halfHeight);
  return bodyAt(shape, center, axes, sizes);
}

export const selectAoeTask = defineTask({
  name: 'SelectAOE',
  description: 'Takes every actor that a shape touches, by id. The shape turns with the source.',
  schema: areaSchema,
  run(params, search) {
    const center = search.placeAt(params.offset);
    // The commonest area needs none of the frames that the others, and a debug answer, do.
    const area =
      params.shape === 'Sphere' && !search.request.isDebug
        ? sphereAt(center, search.sizeOf(params.radius))
        : turnedAreaOf(params, search, center);
    search.selectAll(
      search.layers.space.overlap(area, foldChannel(params.channel), leftOutBy(params, search)),
    );
  },
});
