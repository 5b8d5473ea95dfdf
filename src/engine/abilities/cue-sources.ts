import { EFFECTS, type EffectDefinition } from '../effects/effect-definition.js';
import type { WorldContent } from '../kernel/world-content.js';
import { findFields } from '../kernel/plain-data.js';
import { ABILITIES } from './ability-definition.js';

export interface CueSource {
  readonly tag: string;
  readonly kind: 'effect' | 'ability';
  readonly name: string;
  readonly feature: string | null;
}

/** Everything in the content that fires a cue. */
export function cueSourcesOf(content: WorldContent): readonly CueSource[] {
  return content.derive(gather, '');
}

function gather({ catalog }: WorldContent): CueSource[] {
  const effects = catalog.list(EFFECTS).flatMap(({ name, owner, definition }) =>
    (definition as EffectDefinition).cues.map((tag): CueSource => ({
      tag,
      kind: 'effect',
      name,
      feature: owner,
    })),
  );
  const abilities = catalog.list(ABILITIES).flatMap(({ name, owner, definition }) => {
    const tags = findFields(definition, 'type').flatMap(({ value, parent }) =>
      value === 'Cue' ? [String(parent.tag)] : [],
    );
    return [...new Set(tags)].map((tag): CueSource => ({ tag, kind: 'ability', name, feature: owner }));
  });
  return [...effects, ...abilities];
}
