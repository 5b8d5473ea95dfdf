import * as z from 'zod';
import { refTo } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { findNamed } from '../attributes/system-commands.js';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import { refuseInvalid } from '../kernel/issues.js';
import { mapResult, succeed, type Result } from '../kernel/result.js';
import {
  caselessEnum,
  ID_PATTERN,
  idSchema,
  jsonSchema,
  LONGEST_NAME,
  nameSchema,
} from '../kernel/schemas.js';
import type { WorldContent } from '../kernel/world-content.js';
import { vectorSchema } from '../spatial/transform.js';
import { linkInlineTasks, type LinkedTasks } from './inline-tasks.js';
import type { Handle, Order } from './requests.js';
import type { SearchRequest } from './search.js';
import { traceParamsSchema, type TraceParams } from './sizes.js';
import type { TargetingLayers as Layers } from './targeting-layers.js';
import { MOST_TASKS, presetOf, TARGETING_PRESETS } from './targeting-task.js';

const NO_PARAMS: TraceParams = {};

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

/** A preset and a source alone, for which the schema's other fields cost a tenth of the whole request. */
function parseBare(given: Readonly<Record<string, unknown>>): Request | undefined {
  for (const field in given)
    if (field !== 'type' && field !== 'preset' && field !== 'source') return undefined;
  const { preset, source } = given;
  if (typeof preset !== 'string' || preset.length === 0 || preset.length > LONGEST_NAME) return undefined;
  if (typeof source !== 'string' || !ID_PATTERN.test(source)) return undefined;
  return { preset, source, level: 1, debug: false, mode: 'Immediate', requeue: false };
}

interface Plan extends LinkedTasks {
  /** What a handle stores in place of the linked tasks. */
  readonly written: Order['tasks'];
}

function planOfPreset(content: WorldContent, name: string): Result<Plan> {
  return succeed({
    tasks: presetOf(content, name),
    owners: content.ownersOf(TARGETING_PRESETS, name),
    written: name,
  });
}

function planOf({ kernel }: Layers, { preset, tasks }: Request): Result<Plan> {
  if (tasks !== undefined && preset === undefined) {
    const linked = linkInlineTasks(kernel, tasks);
    return linked.ok ? succeed({ written: tasks, ...linked.value }) : linked;
  }
  if (tasks !== undefined || preset === undefined)
    return refuseInvalid([{ path: ['preset'], message: 'Give either "preset" or "tasks".' }]);
  const name = kernel.definitions.use(TARGETING_PRESETS, preset);
  return name.ok ? kernel.content.derive(planOfPreset, name.value) : name;
}

function searchFor(layers: Layers, source: Actor, request: Request): Result<SearchRequest> {
  const { sourceLocation, sourceSocket, level, params = NO_PARAMS, sourceObject = null } = request;
  if (request.requeue && request.mode !== 'Async')
    return refuseInvalid([
      { path: ['requeue'], message: 'Only a request with "mode": "Async" can be requeued.' },
    ]);
  const instigator = findNamed(layers, request.instigator);
  if (!instigator.ok) return instigator;
  const socket = sourceSocket === undefined ? undefined : layers.colliders.socketOf(source, sourceSocket);
  if (socket && !socket.ok) return socket;
  return succeed({
    source,
    instigator: instigator.value,
    origin: sourceLocation ?? socket?.value ?? source.location,
    level,
    params,
    sourceObject,
    isDebug: request.debug,
    isInline: request.tasks !== undefined,
  });
}

function openHandle(
  { targeting }: Layers,
  request: Request,
  plan: Plan,
  asked: SearchRequest,
): Result<object> {
  const order: Order = {
    tasks: plan.written,
    owners: plan.owners,
    source: refTo(asked.source),
    instigator: asked.instigator ? refTo(asked.instigator) : null,
    sourceLocation: request.sourceLocation ?? null,
    sourceSocket: request.sourceSocket ?? null,
    level: asked.level,
    params: asked.params,
    sourceObject: asked.sourceObject,
    isDebug: asked.isDebug,
  };
  const afterRun = request.requeue ? 'requeue' : request.releaseOnCompletion ? 'release' : 'keep';
  const answer = (): Handle['answer'] => targeting.answer(order, plan.tasks, asked.source).answer;
  return mapResult(targeting.open(order, afterRun, request.mode === 'Async' ? undefined : answer), (handle) =>
    targeting.describe(handle),
  );
}

export const requestTargets = defineCommand({
  type: 'requestTargets',
  schema: requestSchema,
  shortcut: parseBare,
  run(layers: Layers, request) {
    const source = layers.actors.require(request.source, 'unknown_reference');
    if (!source.ok) return source;
    layers.space.fetchAhead(source.value);
    const plan = planOf(layers, request);
    if (!plan.ok) return plan;
    const asked = searchFor(layers, source.value, request);
    if (!asked.ok) return asked;
    if (request.mode === 'Async' || request.releaseOnCompletion === false)
      return openHandle(layers, request, plan.value, asked.value);
    const found = layers.searches.run(plan.value.tasks, asked.value).search.describe();
    // A spread costs as much as a small search.
    return succeed(
      request.debug ? { status: 'Completed', ...found } : { status: 'Completed', results: found.results },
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
