import type { EffectLayers } from '../effects/effect-layers.js';
import type { AbilityStore } from './ability-store.js';
import type { Activations } from './activations.js';
import type { Grants } from './grants.js';

export interface AbilityLayers extends EffectLayers {
  readonly abilities: AbilityStore;
  readonly activations: Activations;
  readonly grants: Grants;
}
