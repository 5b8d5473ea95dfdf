import * as z from 'zod';
import { actorRefSchema, follow } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { quote } from '../kernel/findings.js';
import { recordSchema, type Collection } from '../kernel/records.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import { jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { SetIndex } from '../kernel/set-index.js';
import { toMicroseconds } from '../kernel/time.js';
import { deadlineSchema, type TimerKind } from '../kernel/timer-queue.js';
import { vectorSchema } from '../spatial/transform.js';
import { linkInlineTasks } from './inline-tasks.js';
import type { SearchLayers } from './search.js';
import type { Searches } from './searches.js';
import { traceParamsSchema } from './sizes.js';
import { presetOf, TARGETING_PRESETS, type Tasks } from './targeting-task.js';

const HANDLE_LIFE_SECONDS = 300;

const orderSchema = z.strictObject({
  /** A preset's name, or tasks as they were given, so that a loaded world checks them again. */
  tasks: z.union([nameSchema, z.array(jsonSchema)]),
  owners: z.array(z.string()).readonly(),
  source: actorRefSchema,
  instigator: actorRefSchema.nullable(),
  sourceLocation: vectorSchema.nullable(),
  sourceSocket: nameSchema.nullable(),
  level: z.number(),
  params: traceParamsSchema,
  sourceObject: jsonSchema,
  isDebug: z.boolean(),
});

/** A targeting request, checked. */
export type Order = z.output<typeof orderSchema>;

const handleSchema = recordSchema.extend({
  order: orderSchema,
  /** Its place in the queue, while it is queued. */
  turn: z.int().nullable(),
  afterRun: z.enum(['requeue', 'keep', 'release']),
  answer: namedRecord(jsonSchema).nullable(),
  expiry: deadlineSchema.nullable(),
});

export type Handle = z.output<typeof handleSchema>;

/** Runs targeting requests, and keeps those that have handles. Queued ones take turns under a budget for each tick. */
export class TargetingRequests {
  readonly #handles: Collection<Handle>;
  readonly #queue = new Set<Handle>();
  readonly #bySource = new SetIndex<number, Handle>();
  readonly #linked = new WeakMap<Order, Tasks>();
  readonly #expiry: TimerKind<Handle> = {
    name: 'targeting handle',
    phase: 0,
    fire: (handle) => this.release(handle),
  };

  constructor(
    private readonly layers: SearchLayers,
    private readonly searches: Searches,
  ) {
    const { kernel, actors } = layers;
    this.#handles = kernel.records.claim('targetingRequests', handleSchema);
    const all = (): Handle[] => [...this.#handles.values()];
    for (const handle of all().sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0))) {
      this.#bySource.add(handle.order.source.serial, handle);
      if (handle.turn !== null) this.#queue.add(handle);
      if (handle.expiry) kernel.clock.restore(handle.expiry, this.#expiry, handle);
    }
    kernel.clock.addTicker({
      name: 'targeting',
      load: () => Math.min(this.#queue.size, kernel.host.limits.maxTargetingWork),
      tick: () => this.#runQueued(),
    });
    actors.destroyed.listen(({ serial }) =>
      this.#bySource.get(serial).forEach((handle) => this.release(handle)),
    );
    kernel.definitions.withdrawn.listen((isWithdrawn) =>
      all().forEach((handle) => isWithdrawn(handle.order.owners) && this.release(handle)),
    );
    kernel.definitions.addAuditor(() =>
      all().flatMap(({ order: { tasks, owners } }) =>
        typeof tasks === 'string' ? [{ section: TARGETING_PRESETS, name: tasks, owners }] : [],
      ),
    );
  }

  answer(
    order: Order,
    tasks: Tasks,
    source: Actor,
  ): { readonly answer: Record<string, unknown>; readonly work: number } {
    const { actors, colliders } = this.layers;
    const { sourceLocation, sourceSocket, level, params, sourceObject, isDebug } = order;
    const socket = sourceSocket === null ? undefined : colliders.socketOf(source, sourceSocket);
    const origin = sourceLocation ?? (socket?.ok ? socket.value : source.location);
    const isInline = typeof order.tasks !== 'string';
    const request = {
      source,
      instigator: follow(actors, order.instigator),
      origin,
      level,
      params,
      sourceObject,
      isDebug,
      isInline,
    };
    const { search, work } = this.searches.run(tasks, request);
    return { answer: search.describe(), work };
  }

  /** With no `answer` yet, it is queued. */
  open(
    order: Order,
    afterRun: Handle['afterRun'],
    answer: (() => Handle['answer']) | undefined,
  ): Result<Handle> {
    const { kernel } = this.layers;
    const limit = kernel.host.limits.maxTargetingHandles;
    if (this.#handles.size >= limit)
      return refuse(
        'too_large',
        `A world may have ${limit} targeting handles (--max-targeting-handles). Delete those that are done.`,
      );
    const handle: Handle = {
      id: kernel.generateId('targeting'),
      serial: kernel.nextSerial(),
      order,
      turn: null,
      afterRun,
      answer: answer?.() ?? null,
      expiry: null,
    };
    this.#handles.add(handle);
    this.#bySource.add(order.source.serial, handle);
    if (answer) this.#keep(handle);
    else this.#enqueue(handle);
    return succeed(handle);
  }

  require(id: string): Result<Handle> {
    const handle = this.#handles.get(id);
    if (handle) return succeed(handle);
    return refuse(
      'not_found',
      `There is no targeting request ${quote(id)}. A handle goes with its source, and ${HANDLE_LIFE_SECONDS} s after it completes.`,
    );
  }

  release(handle: Handle): void {
    this.layers.kernel.clock.cancel(handle.expiry);
    this.#queue.delete(handle);
    this.#bySource.delete(handle.order.source.serial, handle);
    this.#handles.delete(handle);
  }

  describe({ id, turn, answer }: Handle): object {
    return { handle: id, status: turn === null ? 'Completed' : 'Queued', ...answer };
  }

  /** Undefined for stored tasks that the project no longer allows, or never did. */
  #tasksOf(order: Order): Tasks | undefined {
    const { kernel } = this.layers;
    if (typeof order.tasks === 'string') return presetOf(kernel.content, order.tasks);
    if (!this.#linked.has(order)) {
      const linked = linkInlineTasks(kernel, order.tasks);
      if (linked.ok) this.#linked.set(order, linked.value.tasks);
    }
    return this.#linked.get(order);
  }

  #enqueue(handle: Handle): void {
    handle.turn = this.layers.kernel.nextSerial();
    this.#queue.add(handle);
  }

  #keep(handle: Handle): void {
    const { clock } = this.layers.kernel;
    handle.turn = null;
    handle.expiry = clock.schedule(clock.nowUs + toMicroseconds(HANDLE_LIFE_SECONDS), this.#expiry, handle);
  }

  /** Each runs at most once in a tick, and one that is requeued goes to the back, so none starves. */
  #runQueued(): void {
    const { actors, kernel } = this.layers;
    let [turnsLeft, workLeft] = [this.#queue.size, kernel.host.limits.maxTargetingWork];
    for (const handle of this.#queue) {
      if (turnsLeft-- === 0 || workLeft <= 0) return;
      this.#queue.delete(handle);
      const source = follow(actors, handle.order.source);
      const tasks = this.#tasksOf(handle.order);
      if (source && tasks) {
        const { answer, work } = this.answer(handle.order, tasks, source);
        workLeft -= work;
        kernel.work.spend('targeting', work);
        handle.answer = answer;
        this.#handles.touch(handle);
        actors.emit('targeting.completed', source, { handle: handle.id, ...answer });
      }
      if (!source || !tasks || handle.afterRun === 'release') this.release(handle);
      else if (handle.afterRun === 'requeue') this.#enqueue(handle);
      else this.#keep(handle);
    }
  }
}
