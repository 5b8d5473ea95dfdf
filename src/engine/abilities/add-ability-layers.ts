import { LastingEffects } from '../effects/lasting-effects.js';
import type { TargetingLayers } from '../targeting/targeting-layers.js';
import type { AbilityLayers } from './ability-layers.js';
import { AbilityStore } from './ability-store.js';
import { Activations } from './activations.js';
import { connectClassSystems } from './class-systems.js';
import { Grants } from './grants.js';
import { Steering } from './steering.js';
import { connectTriggers } from './triggers.js';

/** Effects and abilities. Effect components and ability steps are handed all of `lower` too. */
export function addAbilityLayers<Lower extends TargetingLayers>(lower: Lower): Lower & AbilityLayers {
  const world = (): AbilityLayers => layers;
  const effects = { ...lower, lasting: new LastingEffects(lower, world), steering: new Steering(lower) };
  const abilities = new AbilityStore(effects);
  const activations = new Activations(effects, abilities, world);
  const layers: Lower & AbilityLayers = {
    ...effects,
    abilities,
    activations,
    grants: new Grants(effects, abilities, activations, world),
  };
  activations.ended.listen(({ activation }) => lower.targets.releaseHolder(activation.id));
  connectTriggers(layers);
  connectClassSystems(layers);
  return layers;
}
