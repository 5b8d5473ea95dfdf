import { ABILITIES } from '../abilities/ability-definition.js';
import { ACTION_SETS, EXPERIENCES } from '../actions/experiences.js';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { ATTRIBUTE_SETS } from '../attributes/attribute-sets.js';
import { CURVE_TABLES } from '../curves/curve-tables.js';
import { EFFECTS } from '../effects/effect-definition.js';
import type { LinkedDefinition } from '../kernel/definition-catalog.js';
import type { Kernel } from '../kernel/kernel.js';
import { compareNames, foldName } from '../kernel/names.js';
import { TAGS } from '../tags/tag-name.js';
import { TARGETING_PRESETS } from '../targeting/targeting-task.js';

/** Those that a client needs to draw a world and to predict in it. */
const SHARED_SECTIONS = [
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

/** Whether a player may read a definition. An experience or an action set is kept back if it names a feature that is off. */
export function isShown(
  section: string,
  { owner, definition }: Pick<LinkedDefinition, 'owner' | 'definition'>,
  usable: readonly string[],
): boolean {
  const namesFeatures = [EXPERIENCES, ACTION_SETS].some((each) => foldName(each) === foldName(section));
  const named = namesFeatures ? (definition as { readonly features: readonly string[] }).features : [];
  return [...named, ...(owner === null ? [] : [owner])].every((feature) =>
    usable.some((each) => foldName(each) === foldName(feature)),
  );
}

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
