import type { EffectLayers } from '../effects/effect-layers.js';
import type { TargetingLayers } from '../targeting/targeting-layers.js';
import type { AbilityStore } from './ability-store.js';
import type { Activations } from './activations.js';
import type { Grants } from './grants.js';
import type { Steering } from './steering.js';

export interface AbilityLayers extends EffectLayers, TargetingLayers {
  readonly steering: Steering;
  readonly abilities: AbilityStore;
  readonly activations: Activations;
  readonly grants: Grants;
}
