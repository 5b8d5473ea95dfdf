import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { LastingEffects } from '../effects/lasting-effects.js';
import type { AbilityLayers } from './ability-layers.js';
import { AbilityStore } from './ability-store.js';
import { Activations } from './activations.js';
import { connectClassSystems } from './class-systems.js';
import { Grants } from './grants.js';
import { connectTriggers } from './triggers.js';

/** Effects and abilities. Effect components and ability steps are handed all of `lower` too. */
export function addAbilityLayers<Lower extends AttributeLayers>(lower: Lower): Lower & AbilityLayers {
  const world = (): AbilityLayers => layers;
  const effects = { ...lower, lasting: new LastingEffects(lower, world) };
  const abilities = new AbilityStore(effects);
  const activations = new Activations(effects, abilities, world);
  const layers: Lower & AbilityLayers = {
    ...effects,
    abilities,
    activations,
    grants: new Grants(effects, abilities, activations, world),
  };
  connectTriggers(layers);
  connectClassSystems(layers);
  return layers;
}
