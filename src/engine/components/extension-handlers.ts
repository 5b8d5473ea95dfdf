import type * as z from 'zod';
import { ACTOR_CLASSES, actorLineage } from '../actors/actor-classes.js';
import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import { quote } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { foldName } from '../kernel/names.js';
import { recordSchema, type Collection } from '../kernel/records.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import { SetIndex } from '../kernel/set-index.js';
import { sourceSchema } from '../kernel/sources.js';
import type { Receivers } from './receivers.js';

const handlerSchema = recordSchema.extend({
  actorClass: nameSchema,
  owners: nameSchema.array().readonly(),
  source: sourceSchema,
});

export type Handler = z.output<typeof handlerSchema>;

/** Listeners for a class's extension events. A call to one is an `extension.event` on the world's stream. */
export class ExtensionHandlers {
  readonly #handlers: Collection<Handler>;
  readonly #byClass = new SetIndex<string, Handler>();

  constructor(
    private readonly kernel: Kernel,
    private readonly actors: Actors,
    private readonly receivers: Receivers,
  ) {
    this.#handlers = kernel.records.claim('handlers', handlerSchema);
    for (const handler of this.all()) this.#byClass.add(foldName(handler.actorClass), handler);
    receivers.follow({ heard: (actor, event) => this.#deliver(actor, event) });
    kernel.sources.released.listen((source) => this.#releaseAll((handler) => handler.source === source));
    kernel.definitions.withdrawn.listen((isWithdrawn) =>
      this.#releaseAll(({ owners }) => isWithdrawn(owners)),
    );
    kernel.definitions.addAuditor(() =>
      this.all().map(({ actorClass, owners }) => ({ section: ACTOR_CLASSES, name: actorClass, owners })),
    );
  }

  get count(): number {
    return this.#handlers.size;
  }

  all(): Handler[] {
    return [...this.#handlers.values()];
  }

  add(id: string | undefined, className: string): Result<Handler> {
    const { kernel } = this;
    const actorClass = kernel.definitions.use(ACTOR_CLASSES, className);
    if (!actorClass.ok) return actorClass;
    if (id !== undefined && this.#handlers.has(id))
      return refuse('already_exists', `There is already a handler ${quote(id)} in this world.`);
    const handler = this.#handlers.add({
      id: id ?? kernel.generateId('handler', this.#handlers),
      serial: kernel.nextSerial(),
      actorClass: actorClass.value,
      owners: actorLineage(kernel.content, actorClass.value).owners,
      source: kernel.sources.current,
    });
    this.#byClass.add(foldName(handler.actorClass), handler);
    this.#tellOfEachReceiver(handler, 'ExtensionAdded');
    return succeed(handler);
  }

  release(id: string): Result<void> {
    const handler = this.#handlers.get(id);
    if (!handler) return refuse('not_found', `There is no handler ${quote(id)} in this world.`);
    this.#byClass.delete(foldName(handler.actorClass), handler);
    this.#handlers.delete(handler);
    return succeed(this.#tellOfEachReceiver(handler, 'ExtensionRemoved'));
  }

  describe({ id, actorClass, source }: Handler): object {
    return { id, actorClass, ...this.kernel.sources.originOf(source) };
  }

  /** The most derived class first, then in order of registration. */
  #deliver(actor: Actor, name: string): void {
    if (this.#handlers.size === 0) return;
    for (const className of actorLineage(this.kernel.content, actor.class).names) {
      for (const handler of this.#byClass.get(foldName(className)))
        this.actors.emit('extension.event', actor, { handler: handler.id, name });
    }
  }

  #tellOfEachReceiver(handler: Handler, name: string): void {
    for (const actor of this.receivers.ofClass(handler.actorClass))
      this.actors.emit('extension.event', actor, { handler: handler.id, name });
  }

  #releaseAll(isToGo: (handler: Handler) => boolean): void {
    for (const { id } of this.all().filter(isToGo).reverse()) this.release(id);
  }
}
