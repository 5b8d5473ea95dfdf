import type { AttributeLayers } from '../attributes/attribute-layers.js';
import type { LastingEffects } from './lasting-effects.js';

export interface EffectLayers extends AttributeLayers {
  readonly lasting: LastingEffects;
}
