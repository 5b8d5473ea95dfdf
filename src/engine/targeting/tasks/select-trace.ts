import * as z from 'zod';
import { calculationContext, customSchema, type CalculationContext } from '../../effects/calculations.js';
import { parseRequest } from '../../kernel/issues.js';
import { caselessEnum } from '../../kernel/schemas.js';
import type { EntryType } from '../../kernel/type-registry.js';
import { bindEntry } from '../../kernel/world-content.js';
import { sphereAt, type Body } from '../../spatial/body.js';
import { checkShapeFields, foldChannel, LARGEST_SIZE } from '../../spatial/collider.js';
import { rotationSchema, vectorSchema, type Vector } from '../../spatial/transform.js';
import { along, axesOf, normalise, scale } from '../../spatial/vector.js';
import type { Candidate, Search } from '../search.js';
import {
  channelSchema,
  directionSchema,
  plainExtentsSchema,
  plainSizeSchema,
  sizeSchema,
  type TraceParams,
} from '../sizes.js';
import { defineTask } from '../targeting-task.js';
import { bodyAt, sizeFields, sizesOf, type Sizes } from './select-aoe.js';
import { leftOutBy, selectionFields } from './selection.js';

export const TRACE_SHAPES = 'traceShapes';

const stockShapeSchema = caselessEnum(['Line', 'Sphere', 'Capsule', 'Box']);

const chosenShapeSchema = z
  .strictObject({
    shape: stockShapeSchema,
    radius: plainSizeSchema.optional(),
    halfHeight: plainSizeSchema.optional(),
    halfExtents: plainExtentsSchema.optional(),
  })
  .superRefine(checkShapeFields);

/** What a project's targeting code is told of the request. `target` is the candidate, or else the source. */
export interface TargetingContext extends CalculationContext {
  readonly origin: Vector;
  readonly forward: Vector;
  readonly instigator: string | undefined;
  readonly sourceObject: unknown;
}

/** Code that chooses the swept shape for each request. */
export interface TraceShapeType<Params = Readonly<Record<string, unknown>>> extends EntryType<Params> {
  readonly shape: (params: Params, context: TargetingContext) => z.input<typeof chosenShapeSchema>;
}

export function targetingContext(
  search: Search,
  subject: Pick<Candidate, 'actor'> = { actor: search.request.source },
): TargetingContext {
  const { origin, instigator, sourceObject } = search.request;
  const context = calculationContext(search.evaluationFor(subject), search.layers.kernel.scripts.reader);
  return {
    ...context,
    origin: { ...origin },
    forward: { ...search.axes[0] },
    instigator: instigator?.id,
    sourceObject: structuredClone(sourceObject),
  };
}

const traceSchema = z
  .strictObject({
    shape: z.union([stockShapeSchema, customSchema(TRACE_SHAPES)]).default('Line'),
    ...sizeFields,
    length: sizeSchema,
    direction: directionSchema.optional().describe("In world space. By default, the source's forward."),
    offset: vectorSchema.prefault({}).describe("From the origin, in the source's frame."),
    rotation: rotationSchema.prefault({}).describe('Of the swept shape, in world space.'),
    multi: z.boolean().default(false).describe('Also takes the overlaps before the blocker.'),
    channel: channelSchema,
    ...selectionFields,
  })
  .superRefine(checkShapeFields);

function shapeOf(params: z.output<typeof traceSchema>, search: Search): { shape: string; own: Sizes } {
  if (typeof params.shape === 'string') return { shape: params.shape, own: sizesOf(params, search) };
  const custom = bindEntry<TraceShapeType>(search.layers.kernel.content, TRACE_SHAPES, params.shape.custom);
  const chosen = parseRequest(chosenShapeSchema, custom.type.shape(custom.params, targetingContext(search)));
  if (!chosen.ok)
    throw new TypeError(`The trace shape ${custom.type.name} must return a shape. ${chosen.error.detail}`);
  return { shape: chosen.value.shape, own: sizesOf(chosen.value, search) };
}

function overridden(
  own: Sizes,
  { radius = own.radius, halfExtents = own.halfExtents, scale: by = 1 }: TraceParams,
): Sizes {
  const { x, y, z: up } = typeof by === 'number' ? { x: by, y: by, z: by } : by;
  const bounded = (size: number): number => Math.min(size, LARGEST_SIZE);
  return {
    radius: bounded(radius * Math.max(x, y)),
    halfHeight: bounded(own.halfHeight * up),
    halfExtents: {
      x: bounded(halfExtents.x * x),
      y: bounded(halfExtents.y * y),
      z: bounded(halfExtents.z * up),
    },
  };
}

function sweptBodyOf(
  params: z.output<typeof traceSchema>,
  search: Search,
  center: Vector,
  end: Vector,
): Body {
  const { params: given, isDebug } = search.request;
  const { shape, own } = shapeOf(params, search);
  const sizes = overridden(own, given);
  const axes = axesOf(given.rotation ?? params.rotation);
  if (isDebug)
    search.shapes.push({ task: search.task, shape, center, end, forward: axes[0], up: axes[2], ...sizes });
  return bodyAt(shape, center, axes, sizes);
}

export const selectTraceTask = defineTask({
  name: 'SelectTrace',
  description: 'Sweeps a shape along a line, and takes the nearest blocker.',
  schema: traceSchema,
  run(params, search) {
    const { params: given, isDebug } = search.request;
    const start = search.placeAt(params.offset);
    const aim = given.direction ?? params.direction;
    const direction = (aim && normalise(aim)) ?? search.forward;
    const length = given.length ?? search.sizeOf(params.length);
    const body =
      params.shape === 'Line' && !isDebug
        ? sphereAt(start, 0)
        : sweptBodyOf(params, search, start, along(start, direction, length));
    const hits = search.layers.space.trace({
      body,
      direction,
      length,
      channel: foldChannel(params.channel),
      isMulti: params.multi,
      skips: leftOutBy(params, search),
    });
    search.select(
      hits.map((found) => {
        // From deep inside there is no nearest way out, and back is the best answer.
        const hit = found.normal === direction ? { ...found, normal: scale(direction, -1) } : found;
        return {
          actor: hit.actor,
          score: 0,
          distance: hit.distance,
          location: along(start, direction, hit.distance),
          hit,
        };
      }),
    );
  },
});
