import * as z from 'zod';
import { ACTOR_CLASSES, actorLineage } from '../actors/actor-classes.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import type { Kernel } from '../kernel/kernel.js';
import { foldName } from '../kernel/names.js';
import { recordSchema, type Collection } from '../kernel/records.js';
import { nameSchema } from '../kernel/schemas.js';
import { SetIndex } from '../kernel/set-index.js';
import { sourceSchema } from '../kernel/sources.js';
import { RECEIVER_REMOVED, type Receivers } from './receivers.js';

const extensionSchema = recordSchema.extend({
  kind: z.string(),
  actorClass: nameSchema,
  /** The features whose definitions it names. */
  owners: z.array(z.string()),
  source: sourceSchema,
  waitFor: nameSchema.nullable(),
  gift: z.unknown(),
});

/** A standing request to give something to every receiver of a class, present and future. */
export type Extension<Gift = unknown> = Omit<z.output<typeof extensionSchema>, 'gift'> & {
  readonly gift: Gift;
};

/** One sort of thing that can be given: components, widgets, abilities. */
export interface ExtensionKind<Gift> {
  readonly name: string;
  readonly schema: z.ZodType<Gift>;
  give(actor: Actor, extension: Extension<Gift>): void;
  /** Called once for each `give`. It may not rely on any definition, since that may be gone. */
  take(actor: Actor, extension: Extension<Gift>): void;
  /** After the last `take`, for whatever outlives the actors that it was given to. */
  release?(extension: Extension<Gift>): void;
}

export interface ExtensionRequest<Gift> {
  readonly id?: string | undefined;
  readonly actorClass: string;
  readonly gift: Gift;
  readonly giftOwners?: readonly string[];
  /** Actors that arrive later get it only when this event is sent to them. */
  readonly waitFor?: string | undefined;
}

/** Every standing request, and which actors each has served. */
export class Extensions {
  readonly #extensions: Collection<Extension>;
  readonly #kinds = new Map<string, ExtensionKind<unknown>>();
  readonly #byClass = new SetIndex<string, Extension>();
  readonly #servedActors = new SetIndex<string, Actor>();
  /** On each actor, the ids of those that have served it. */
  readonly #served: ActorPart<string[]>;

  constructor(
    private readonly kernel: Kernel,
    actors: Actors,
    private readonly receivers: Receivers,
  ) {
    this.#extensions = kernel.records.claim('requests', extensionSchema);
    this.#served = new ActorPart(kernel, actors, 'requests', z.array(z.string()), () => []);
    for (const extension of this.#extensions.values()) this.#byClass.add(this.#classOf(extension), extension);
    for (const actor of actors.all())
      for (const id of this.#served.get(actor) ?? []) this.#servedActors.add(id, actor);

    receivers.follow({
      joined: (actor) => this.#serveWaitingFor(actor, undefined),
      heard: (actor, event) => event === RECEIVER_REMOVED || this.#serveWaitingFor(actor, foldName(event)),
      left: (actor) =>
        this.#servedBy(actor)
          .reverse()
          .forEach((extension) => this.#unserve(actor, extension)),
    });
    kernel.sources.released.listen((source) => this.#releaseAll((extension) => extension.source === source));
    kernel.definitions.withdrawn.listen((isWithdrawn) =>
      this.#releaseAll(({ owners }) => isWithdrawn(owners)),
    );
    kernel.definitions.addAuditor(() =>
      Array.from(this.#extensions.values(), ({ actorClass, owners }) => ({
        section: ACTOR_CLASSES,
        name: actorClass,
        owners,
      })),
    );
  }

  addKind<Gift>(kind: ExtensionKind<Gift>): void {
    this.#kinds.set(kind.name, kind);
    for (const each of this.#extensions.values()) {
      if (each.kind !== kind.name) continue;
      const gift = this.kernel.records.check(kind.schema, each.gift, ['requests', each.id, 'gift']);
      Object.assign(each, { gift });
    }
  }

  get(id: string): Extension | undefined {
    return this.#extensions.get(id);
  }

  get count(): number {
    return this.#extensions.size;
  }

  ofKind<Gift>(kind: ExtensionKind<Gift>): Extension<Gift>[] {
    return [...this.#extensions.values()].filter((each): each is Extension<Gift> => each.kind === kind.name);
  }

  /** Those of a kind that have served this actor, in that order. */
  on<Gift>(actor: Actor, kind: ExtensionKind<Gift>): Extension<Gift>[] {
    return this.#servedBy(actor).filter((each): each is Extension<Gift> => each.kind === kind.name);
  }

  /** The id must be free and the class usable. Receivers that are already here get it at once. */
  add<Gift>(
    kind: ExtensionKind<Gift>,
    { id, actorClass, gift, giftOwners = [], waitFor }: ExtensionRequest<Gift>,
  ): Extension<Gift> {
    const { kernel } = this;
    const extension = {
      id: id ?? kernel.generateId('request', this.#extensions),
      serial: kernel.nextSerial(),
      kind: kind.name,
      actorClass,
      owners: [...new Set([...actorLineage(kernel.content, actorClass).owners, ...giftOwners])],
      source: kernel.sources.current,
      waitFor: waitFor ?? null,
      gift,
    };
    this.#extensions.add(extension);
    this.#byClass.add(actorClass, extension);
    const present = this.receivers.ofClass(actorClass);
    kernel.work.allowFor(present.length);
    for (const actor of present) this.#serve(actor, extension);
    return extension;
  }

  release(extension: Extension): void {
    const served = this.#servedActors.get(extension.id);
    this.kernel.work.allowFor(served.length);
    for (const actor of served) this.#unserve(actor, extension);
    this.#kinds.get(extension.kind)?.release?.(extension);
    for (const key of [extension.actorClass, this.#classOf(extension)]) this.#byClass.delete(key, extension);
    this.#extensions.delete(extension);
  }

  #classOf({ actorClass }: Extension): string {
    return actorLineage(this.kernel.content, actorClass).names[0] ?? actorClass;
  }

  #servedBy(actor: Actor): Extension[] {
    return this.#served.get(actor)?.flatMap((id) => this.#extensions.get(id) ?? []) ?? [];
  }

  #serveWaitingFor(actor: Actor, event: string | undefined): void {
    if (this.#extensions.size === 0) return;
    for (const extension of this.#byClass.getAll(actorLineage(this.kernel.content, actor.class).names)) {
      const awaited = extension.waitFor === null ? undefined : foldName(extension.waitFor);
      if (awaited === event && !this.#served.get(actor)?.includes(extension.id))
        this.#serve(actor, extension);
    }
  }

  #serve(actor: Actor, extension: Extension): void {
    this.#served.edit(actor).push(extension.id);
    this.#servedActors.add(extension.id, actor);
    this.#kinds.get(extension.kind)?.give(actor, extension);
  }

  #unserve(actor: Actor, extension: Extension): void {
    const served = this.#served.edit(actor);
    if (!served.includes(extension.id)) return;
    served.splice(served.indexOf(extension.id), 1);
    if (served.length === 0) this.#served.clear(actor);
    this.#servedActors.delete(extension.id, actor);
    this.#kinds.get(extension.kind)?.take(actor, extension);
  }

  #releaseAll(isToGo: (extension: Extension) => boolean): void {
    for (const extension of [...this.#extensions.values()].filter(isToGo).reverse()) this.release(extension);
  }
}
