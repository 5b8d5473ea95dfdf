import * as z from 'zod';
import { refTo } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { findNamed } from '../attributes/system-commands.js';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import { refuseInvalid } from '../kernel/issues.js';
import { mapResult, succeed, type Result } from '../kernel/result.js';
import { caselessEnum, idSchema, jsonSchema, nameSchema } from '../kernel/schemas.js';
import { vectorSchema } from '../spatial/transform.js';
import { linkInlineTasks, type LinkedTasks } from './inline-tasks.js';
import type { Order } from './requests.js';
import { traceParamsSchema } from './sizes.js';
import type { TargetingLayers as Layers } from './targeting-layers.js';
import { MOST_TASKS, presetOf, TARGETING_PRESETS } from './targeting-task.js';

const requestSchema = z.strictObject({
  preset: nameSchema.optional(),
  tasks: z
    .array(jsonSchema)
    .max(MOST_TASKS)
    .optional()
    .describe('In place of `preset`: tasks, as a preset lists them.'),
  source: idSchema,
  instigator: idSchema.optional(),
  sourceLocation: vectorSchema
    .optional()
    .describe("The origin, in place of the source's socket or location."),
  sourceSocket: nameSchema.optional(),
  level: z.number().default(1).describe('Where sizes that are curves are read.'),
  params: traceParamsSchema.optional().describe("Overrides the preset's trace."),
  sourceObject: jsonSchema.optional().describe("Any data, for a project's own tasks."),
  debug: z.boolean().default(false).describe('Adds what was filtered out and why, and the shapes used.'),
  mode: caselessEnum(['Immediate', 'Async']).default('Immediate'),
  requeue: z.boolean().default(false).describe('Repeats an async request on each tick.'),
  releaseOnCompletion: z
    .boolean()
    .optional()
    .describe('True by default for an immediate request, and false for an async one.'),
});

type Request = z.output<typeof requestSchema>;

interface Plan extends LinkedTasks {
  /** What a handle stores in place of the linked tasks. */
  readonly written: Order['tasks'];
}

function planOf({ kernel }: Layers, { preset, tasks }: Request): Result<Plan> {
  if (tasks !== undefined && preset === undefined)
    return mapResult(linkInlineTasks(kernel, tasks), (linked) => ({ ...linked, written: tasks }));
  if (tasks !== undefined || preset === undefined)
    return refuseInvalid([{ path: ['preset'], message: 'Give either "preset" or "tasks".' }]);
  return mapResult(kernel.definitions.use(TARGETING_PRESETS, preset), (name) => ({
    tasks: presetOf(kernel.content, name),
    owners: kernel.content.ownersOf(TARGETING_PRESETS, name),
    written: name,
  }));
}

function orderOf(layers: Layers, source: Actor, request: Request, plan: Plan): Result<Order> {
  const {
    sourceLocation = null,
    sourceSocket = null,
    level,
    params = {},
    sourceObject = null,
    debug,
  } = request;
  if (request.requeue && request.mode !== 'Async')
    return refuseInvalid([
      { path: ['requeue'], message: 'Only a request with "mode": "Async" can be requeued.' },
    ]);
  const instigator = findNamed(layers, request.instigator);
  if (!instigator.ok) return instigator;
  const socket = sourceSocket === null ? undefined : layers.colliders.socketOf(source, sourceSocket);
  if (socket && !socket.ok) return socket;
  return succeed({
    tasks: plan.written,
    owners: plan.owners,
    source: refTo(source),
    instigator: instigator.value ? refTo(instigator.value) : null,
    sourceLocation,
    sourceSocket,
    level,
    params,
    sourceObject,
    isDebug: debug,
  });
}

export const requestTargets = defineCommand({
  type: 'requestTargets',
  schema: requestSchema,
  run(layers: Layers, request) {
    const { actors, targeting } = layers;
    const source = actors.require(request.source, 'unknown_reference');
    if (!source.ok) return source;
    const plan = planOf(layers, request);
    if (!plan.ok) return plan;
    const order = orderOf(layers, source.value, request, plan.value);
    if (!order.ok) return order;
    const answer = (): Record<string, unknown> =>
      targeting.answer(order.value, plan.value.tasks, source.value).answer;
    const isAsync = request.mode === 'Async';
    const releases = request.releaseOnCompletion ?? !isAsync;
    if (!isAsync && releases) {
      const found = answer();
      // A spread costs as much as a small search.
      return succeed(
        request.debug ? { status: 'Completed', ...found } : { status: 'Completed', results: found.results },
      );
    }
    const afterRun = request.requeue ? 'requeue' : releases ? 'release' : 'keep';
    return mapResult(targeting.open(order.value, afterRun, isAsync ? undefined : answer), (handle) =>
      targeting.describe(handle),
    );
  },
});

const onHandleSchema = z.strictObject({ handle: lookupSchema });

export const getTargetingRequest = defineQuery({
  type: 'getTargetingRequest',
  schema: onHandleSchema,
  run: ({ targeting }: Layers, { handle }) =>
    mapResult(targeting.require(handle), (found) => targeting.describe(found)),
});

export const releaseTargetingRequest = defineCommand({
  type: 'releaseTargetingRequest',
  schema: onHandleSchema,
  run: ({ targeting }: Layers, { handle }) =>
    mapResult(targeting.require(handle), (found) => targeting.release(found)),
});
