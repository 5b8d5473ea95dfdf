import type { Actor } from '../actors/actor.js';
import type { EffectLayers } from '../effects/effect-layers.js';
import { Emitter } from '../kernel/emitter.js';
import { ABILITIES } from './ability-definition.js';
import type { AbilityLayers } from './ability-layers.js';
import {
  BY_CLASS,
  BY_COMMAND,
  inputOf,
  levelOf,
  UNTIL_END,
  type Claim,
  type Grant,
} from './ability-records.js';
import type { AbilityStore } from './ability-store.js';
import { cooldownRemaining } from './activation-checks.js';
import type { Activations } from './activations.js';

/** Which abilities each system has, and for whom. */
export class Grants {
  readonly granted = new Emitter<{ readonly owner: Actor; readonly grant: Grant }>();
  /** Set by the layer whose requests hold grants. */
  describeRequest: (id: string) => object = (request) => ({ request });

  constructor(
    private readonly layers: EffectLayers,
    private readonly store: AbilityStore,
    private readonly activations: Activations,
    private readonly world: () => AbilityLayers,
  ) {
    const { kernel, actors, systems, lasting } = layers;
    systems.addDescriber((owner) => ({
      abilities: store.grantsOf(owner).map((grant) => this.describe(owner, grant)),
    }));
    systems.onRemoval((owner) => {
      for (const activation of store.runningOn(owner).toReversed())
        activations.end(activation, 'Its ability system has gone.');
      for (const grant of store.grantsOf(owner).toReversed()) this.revoke(owner, grant);
    });
    kernel.definitions.withdrawn.listen((isWithdrawn) => {
      for (const owner of actors.all())
        for (const grant of store.grantsOf(owner).toReversed())
          if (isWithdrawn(grant.owners)) this.revoke(owner, grant);
    });
    // What is only inhibited, or torn down, must not leave an ability behind for good.
    lasting.lapsed.listen(({ owner, active, ending }) =>
      this.release(owner, active.id, ending === 'teardown' ? 'none' : ending ? 'all' : 'finish'),
    );
    activations.ended.listen(({ owner, activation }) => {
      if (store.runsOf(owner, activation).length === 0)
        this.release(owner, UNTIL_END, 'none', activation.ability);
    });
  }

  /** A holder that gives an ability again replaces its own claim. `claims` has one entry, and may be shared. */
  grant(owner: Actor, ability: string, claims: readonly Claim[]): Grant {
    const { kernel, actors } = this.layers;
    let grant = this.store.grantsOf(owner).find((each) => each.ability === ability);
    if (grant) {
      const others = grant.claims.filter(
        ({ holder }) => holder !== claims[0]?.holder && holder !== UNTIL_END,
      );
      this.#setClaims(owner, grant, [...others, ...claims]);
      return grant;
    }
    grant = {
      handle: kernel.generateId('ability'),
      ability,
      owners: kernel.content.ownersOf(ABILITIES, ability),
      claims,
    };
    this.store.setGrants(owner, this.store.grantsOf(owner).concat(grant));
    actors.emit('ability.granted', owner, {
      ability,
      handle: grant.handle,
      level: levelOf(grant),
      input: inputOf(grant),
      cooldownTags: this.#cooldownTagsOf(grant),
    });
    this.granted.emit({ owner, grant });
    return grant;
  }

  /** `honours` says which removal policies may outlast the holder. */
  release(owner: Actor, holder: string, honours: 'all' | 'finish' | 'none', only?: string): void {
    for (const grant of this.store.grantsOf(owner).toReversed()) {
      const claim = grant.claims.find((each) => each.holder === holder);
      if (!claim || (only !== undefined && grant.ability !== only)) continue;
      const { level, input, removalPolicy = 'CancelImmediately' } = claim;
      const claims = grant.claims.filter((each) => each !== claim);
      const mayFinish =
        honours !== 'none' &&
        removalPolicy !== 'CancelImmediately' &&
        this.store.runsOf(owner, grant).length > 0;
      const isKept = honours === 'all' && removalPolicy === 'DoNothing';
      if (isKept && !claims.some((each) => each.holder === BY_COMMAND))
        claims.push({ holder: BY_COMMAND, level, input });
      else if (mayFinish && claims.length === 0) claims.push({ holder: UNTIL_END, level, input });
      if (claims.length === 0) this.revoke(owner, grant);
      else this.#setClaims(owner, grant, claims);
    }
  }

  /** Whoever gave it. A run of it is cancelled. */
  revoke(owner: Actor, grant: Grant): void {
    if (!this.store.grantsOf(owner).includes(grant)) return;
    this.store.setGrants(
      owner,
      this.store.grantsOf(owner).filter((each) => each !== grant),
    );
    for (const activation of this.store.runsOf(owner, grant))
      this.activations.end(activation, 'It was revoked.');
    this.layers.actors.emit('ability.revoked', owner, { ability: grant.ability, handle: grant.handle });
  }

  describe(owner: Actor, grant: Grant): object {
    const runs = this.store.runsOf(owner, grant);
    return {
      handle: grant.handle,
      ability: grant.ability,
      level: levelOf(grant),
      input: inputOf(grant),
      active: runs.length > 0,
      activations: runs.map(({ id }) => id),
      cooldownRemaining: cooldownRemaining(this.world(), owner, this.store.definitionOf(grant)),
      cooldownTags: this.#cooldownTagsOf(grant),
      sources: grant.claims.map(({ holder }) => this.#describeHolder(owner, holder)),
    };
  }

  #setClaims(owner: Actor, grant: Grant, claims: readonly Claim[]): void {
    const { actors } = this.layers;
    const [levelBefore, inputBefore] = [levelOf(grant), inputOf(grant)];
    grant.claims = claims;
    actors.touch(owner);
    const [level, input] = [levelOf(grant), inputOf(grant)];
    if (level !== levelBefore || input !== inputBefore)
      actors.emit('ability.regranted', owner, { ability: grant.ability, handle: grant.handle, level, input });
  }

  #cooldownTagsOf(grant: Grant): readonly string[] {
    const { cooldown } = this.store.definitionOf(grant);
    return cooldown === undefined
      ? []
      : this.layers.lasting.store.definitionOf({ effect: cooldown }).grantedTags;
  }

  #describeHolder(owner: Actor, holder: string): object {
    if (holder === BY_CLASS) return { kind: holder, class: owner.class };
    if (holder === BY_COMMAND || holder === UNTIL_END) return { kind: holder };
    const active = this.layers.lasting.store.on(owner).find(({ id }) => id === holder);
    return active
      ? { kind: 'effect', effect: active.effect, handle: holder }
      : { kind: 'action', ...this.describeRequest(holder) };
  }
}
