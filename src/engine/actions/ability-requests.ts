import * as z from 'zod';
import type { AbilityLayers } from '../abilities/ability-layers.js';
import { bundleSchema, giveBundle, takeBundle, type Bundle } from '../abilities/bundles.js';
import { classSystemOf } from '../abilities/class-systems.js';
import { actorLineage } from '../actors/actor-classes.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor, ActorFields } from '../actors/actor.js';
import type { ComponentLayers } from '../components/component-layers.js';
import type { Extension, ExtensionKind } from '../components/extensions.js';
import { foldName } from '../kernel/names.js';
import { SetIndex } from '../kernel/set-index.js';

/** On a system's owner: a request whose bundle it has, and the actors for whose sake. */
const holdingSchema = z.strictObject({
  request: z.string(),
  users: z.array(z.string()),
  /** It was given for a class that always uses its player state's system, so it outlives those actors. */
  outlivesUsers: z.boolean(),
});

type Holding = z.output<typeof holdingSchema>;

/** Gives a bundle to the system of every receiver of a class, once for each system. */
export class AbilityRequests {
  readonly kind: ExtensionKind<Bundle> = {
    name: 'abilities',
    schema: bundleSchema,
    give: (actor, request) => this.#give(actor, request),
    take: (actor, { id }) => this.#leave(actor, id),
    release: ({ id }) => this.#ownersByRequest.get(id).forEach((owner) => this.#takeFrom(owner, id)),
  };
  readonly #holdings: ActorPart<Holding[]>;
  readonly #ownersByRequest = new SetIndex<string, Actor>();
  /** For actors that use another's system: by their ids, the owners that hold something for them. */
  readonly #ownersByUser = new SetIndex<string, Actor>();

  constructor(private readonly layers: AbilityLayers & ComponentLayers) {
    const { kernel, actors, extensions, grants, sets } = layers;
    this.#holdings = new ActorPart(kernel, actors, 'abilityRequests', z.array(holdingSchema), () => []);
    extensions.addKind(this.kind);
    for (const owner of actors.all()) {
      for (const { request, users } of this.#holdings.get(owner) ?? []) {
        this.#ownersByRequest.add(request, owner);
        for (const user of users) if (user !== owner.id) this.#ownersByUser.add(user, owner);
      }
    }
    actors.addAspect<ActorFields>({
      updated: (actor, { playerState }) => playerState !== undefined && this.#relink(actor),
    });
    actors.destroyed.listen((owner) =>
      this.#holdings
        .get(owner)
        ?.slice()
        .forEach(({ request }) => this.#forget(owner, request)),
    );
    grants.describeRequest = (request) => ({
      request,
      ...kernel.sources.originOf(extensions.get(request)?.source ?? null),
    });
    sets.forecasts.push((className) => {
      const { names } = actorLineage(kernel.content, className);
      const comesAtSpawn = ({ actorClass, waitFor }: Extension): boolean =>
        names.includes(actorClass) && (waitFor === null || foldName(waitFor) === 'gameactorready');
      return extensions
        .ofKind(this.kind)
        .filter(comesAtSpawn)
        .flatMap(({ gift }) => gift.attributeSets);
    });
  }

  /** The owner of the system that should get an actor's grants. Undefined while it waits for a player state. */
  #homeOf(actor: Actor): Actor | undefined {
    const { kernel, actors, systems } = this.layers;
    const usesPlayerState = classSystemOf(kernel.content, actor.class).kind === 'playerState';
    return usesPlayerState ? actors.get(actor.playerState) : (systems.ownerFor(actor) ?? actor);
  }

  #give(actor: Actor, { id, gift }: Extension<Bundle>): void {
    const owner = this.#homeOf(actor);
    if (!owner) return;
    const holdings = this.#holdings.edit(owner);
    const present = holdings.find(({ request }) => request === id);
    const holding = present ?? { request: id, users: [], outlivesUsers: false };
    if (!holding.users.includes(actor.id)) holding.users = holding.users.concat(actor.id);
    holding.outlivesUsers ||= classSystemOf(this.layers.kernel.content, actor.class).kind === 'playerState';
    if (owner !== actor) this.#ownersByUser.add(actor.id, owner);
    if (present) return;
    holdings.push(holding);
    this.#ownersByRequest.add(id, owner);
    this.layers.systems.create(owner, 'grants');
    giveBundle(this.layers, owner, gift, id);
  }

  /** Takes an actor off a request's users in every system but `staying`. */
  #leave(actor: Actor, request: string, staying?: Actor): void {
    for (const owner of [actor, ...this.#ownersByUser.get(actor.id)]) {
      const holding = this.#holdings.get(owner)?.find((each) => each.request === request);
      if (owner === staying || !holding?.users.includes(actor.id)) continue;
      holding.users = holding.users.filter((user) => user !== actor.id);
      this.layers.actors.touch(owner);
      this.#unindexUsers(owner, [actor.id]);
      if (holding.users.length === 0 && !holding.outlivesUsers) this.#takeFrom(owner, request);
    }
  }

  #relink(actor: Actor): void {
    for (const request of this.layers.extensions.on(actor, this.kind)) {
      this.#leave(actor, request.id, this.#homeOf(actor));
      this.#give(actor, request);
    }
  }

  /** A system that grants made goes with the last of them. */
  #takeFrom(owner: Actor, request: string): void {
    const { systems } = this.layers;
    this.#forget(owner, request);
    takeBundle(this.layers, owner, request);
    if (!this.#holdings.get(owner) && systems.isMadeByGrants(owner)) systems.remove(owner);
  }

  #forget(owner: Actor, request: string): void {
    const holdings = this.#holdings.get(owner) ?? [];
    const rest = holdings.filter((each) => each.request !== request);
    if (rest.length > 0) this.#holdings.set(owner, rest);
    else this.#holdings.clear(owner);
    this.#ownersByRequest.delete(request, owner);
    this.#unindexUsers(
      owner,
      holdings.flatMap(({ users }) => users),
    );
  }

  #unindexUsers(owner: Actor, candidates: readonly string[]): void {
    const holdings = this.#holdings.get(owner) ?? [];
    for (const user of candidates)
      if (!holdings.some(({ users }) => users.includes(user))) this.#ownersByUser.delete(user, owner);
  }
}
