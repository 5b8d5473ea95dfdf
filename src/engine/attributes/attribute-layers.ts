import type { ActorLayers } from '../actors/actor-commands.js';
import type { Actor } from '../actors/actor.js';
import type { Result } from '../kernel/result.js';
import { Attributes } from './attributes.js';
import { OwnedTags } from './owned-tags.js';
import { SetHoldings } from './set-holdings.js';
import { Systems } from './systems.js';

export interface AttributeLayers extends ActorLayers {
  readonly systems: Systems;
  readonly tags: OwnedTags;
  readonly attributes: Attributes;
  readonly sets: SetHoldings;
}

export function addAttributeLayers<Lower extends ActorLayers>(lower: Lower): Lower & AttributeLayers {
  const { kernel, actors } = lower;
  const systems = new Systems(kernel, actors);
  const attributes = new Attributes(kernel, actors, systems);
  const tags = new OwnedTags(actors, systems);
  return { ...lower, systems, tags, attributes, sets: new SetHoldings(kernel, actors, systems, attributes) };
}

/** `act` is given the owner of the system that the actor has or uses. */
export function withSystem<Value>(
  { systems }: AttributeLayers,
  actor: string,
  act: (owner: Actor) => Result<Value>,
): Result<Value> {
  const owner = systems.require(actor);
  return owner.ok ? act(owner.value) : owner;
}
