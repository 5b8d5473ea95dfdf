import * as z from 'zod';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import type { EffectLayers } from '../effects/effect-layers.js';
import { foldName } from '../kernel/names.js';
import { InvalidRecords } from '../kernel/records.js';
import { ABILITIES, abilityOf, type Ability } from './ability-definition.js';
import { activationSchema, grantSchema, type Activation, type Grant } from './ability-records.js';

const NONE: readonly never[] = [];

/** Each system's grants and running abilities. Both lists are replaced and never changed, so they are safe to walk. */
export class AbilityStore {
  readonly #grants: ActorPart<readonly Grant[]>;
  readonly #running: ActorPart<readonly Activation[]>;

  constructor(private readonly layers: EffectLayers) {
    const { kernel, actors, systems } = layers;
    this.#grants = new ActorPart<readonly Grant[]>(
      kernel,
      actors,
      'abilities',
      z.array(grantSchema),
      () => NONE,
    );
    this.#running = new ActorPart<readonly Activation[]>(
      kernel,
      actors,
      'activations',
      z.array(activationSchema),
      () => NONE,
    );
    for (const owner of actors.all()) {
      if (
        this.runningOn(owner).every((activation) => activation.owner === owner.id && systems.isOwner(owner))
      )
        continue;
      throw new InvalidRecords([
        {
          path: ['actors', owner.id, 'parts', 'activations'],
          message: 'An activation is not on its own owner.',
        },
      ]);
    }
    kernel.definitions.addAuditor(() =>
      [...actors.all()]
        .flatMap((owner) => this.grantsOf(owner))
        .map(({ ability, owners }) => ({ section: ABILITIES, name: ability, owners })),
    );
  }

  definitionOf({ ability }: { readonly ability: string }): Ability {
    return abilityOf(this.layers.kernel.content, ability);
  }

  grantsOf(owner: Actor): readonly Grant[] {
    return this.#grants.get(owner) ?? NONE;
  }

  /** By its handle, or by its ability's name in any letter case. */
  findGrant(owner: Actor, key: string): Grant | undefined {
    const grants = this.grantsOf(owner);
    return (
      grants.find(({ handle, ability }) => handle === key || ability === key) ??
      grants.find(({ ability }) => foldName(ability) === foldName(key))
    );
  }

  setGrants(owner: Actor, grants: readonly Grant[]): void {
    if (grants.length > 0) this.#grants.set(owner, grants);
    else this.#grants.clear(owner);
  }

  /** Oldest first. */
  runningOn(owner: Actor): readonly Activation[] {
    return this.#running.get(owner) ?? NONE;
  }

  runsOf(owner: Actor, { ability }: { readonly ability: string }): Activation[] {
    return this.runningOn(owner).filter((activation) => activation.ability === ability);
  }

  setRunning(owner: Actor, running: readonly Activation[]): void {
    if (running.length > 0) this.#running.set(owner, running);
    else this.#running.clear(owner);
  }

  /** Undefined once the activation has ended. */
  ownerOf(activation: Activation): Actor | undefined {
    const owner = this.layers.actors.get(activation.owner);
    return owner && this.runningOn(owner).includes(activation) ? owner : undefined;
  }
}
