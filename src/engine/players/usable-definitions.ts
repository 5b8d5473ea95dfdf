import { ABILITIES } from '../abilities/ability-definition.js';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { ATTRIBUTE_SETS } from '../attributes/attribute-sets.js';
import { CURVE_TABLES } from '../curves/curve-tables.js';
import { EFFECTS } from '../effects/effect-definition.js';
import type { Kernel } from '../kernel/kernel.js';
import { compareNames } from '../kernel/names.js';
import { TAGS } from '../tags/tag-name.js';
import { TARGETING_PRESETS } from '../targeting/targeting-task.js';

/** Experiences and actions are left out, as they name features that may be off. */
export const SHARED_SECTIONS = [
  ACTOR_CLASSES,
  ATTRIBUTE_SETS,
  EFFECTS,
  ABILITIES,
  TARGETING_PRESETS,
  CURVE_TABLES,
] as const;

/** Each section's definitions by name, as they were linked: with defaults filled in and names as declared. */
export type UsableDefinitions = Record<(typeof SHARED_SECTIONS)[number], Record<string, unknown>> & {
  readonly tags: string[];
};

export function usableDefinitions({ content, definitions }: Kernel): UsableDefinitions {
  const sections = SHARED_SECTIONS.map((section) => {
    const usable = content.catalog.list(section).filter(({ owner }) => definitions.isUsable(owner));
    return [section, Object.fromEntries(usable.map(({ name, definition }) => [name, definition]))];
  });
  const tags = [...content.declarationsOf(TAGS)]
    .filter(({ owner }) => definitions.isUsable(owner))
    .map(({ name }) => content.declaredName(TAGS, name) ?? name);
  return {
    ...Object.fromEntries(sections),
    tags: [...new Set(tags)].sort(compareNames),
  } as UsableDefinitions;
}
