import * as z from 'zod';
import type { Actor } from '../actors/actor.js';
import { ATTRIBUTE_SETS } from '../attributes/attribute-sets.js';
import { applyEffectTo } from '../effects/application.js';
import { EFFECTS } from '../effects/effect-definition.js';
import { levelSchema, specFrom } from '../effects/effect-spec.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { reference } from '../kernel/markers.js';
import type { WorldContent } from '../kernel/world-content.js';
import { TAGS } from '../tags/tag-name.js';
import { ABILITIES } from './ability-definition.js';
import type { AbilityLayers } from './ability-layers.js';
import type { Claim } from './ability-records.js';

export const ABILITY_SETS = 'abilitySets';

export const abilityListSchema = z
  .array(
    z.union([
      reference(ABILITIES),
      z.strictObject({
        ability: reference(ABILITIES),
        level: levelSchema.optional(),
        input: reference(TAGS).optional(),
      }),
    ]),
  )
  .prefault([]);

const abilitySetSchema = z.strictObject({
  attributeSets: z.array(reference(ATTRIBUTE_SETS)).prefault([]),
  abilities: abilityListSchema.describe('Names, or { ability, level, input }.'),
  effects: z
    .array(
      z.union([
        reference(EFFECTS),
        z.strictObject({ effect: reference(EFFECTS), level: levelSchema.optional() }),
      ]),
    )
    .prefault([])
    .describe('Names, or { effect, level }.'),
});

/** What a class or an action gives a system. */
export const bundleFields = {
  ...abilitySetSchema.shape,
  abilitySets: z.array(reference(ABILITY_SETS)).prefault([]),
};

type AbilitySet = z.output<typeof abilitySetSchema>;
export type BundleDefinition = z.output<z.ZodObject<typeof bundleFields>>;

export const abilitySetsSection: DefinitionSection<AbilitySet> = {
  name: ABILITY_SETS,
  description: 'Attribute sets, abilities and effects that are given together.',
  shape: 'map',
  schema: abilitySetSchema,
};

/** With ability sets folded in, and every entry in its long form. */
export const bundleSchema = z.strictObject({
  attributeSets: z.array(z.string()),
  abilities: z.array(
    z.strictObject({ ability: z.string(), level: levelSchema, input: z.string().nullable() }),
  ),
  effects: z.array(z.strictObject({ effect: z.string(), level: levelSchema })),
});

export type Bundle = z.output<typeof bundleSchema>;

export function toAbilityEntry(
  entry: AbilitySet['abilities'][number],
  level = 1,
): Bundle['abilities'][number] {
  return typeof entry === 'string'
    ? { ability: entry, level, input: null }
    : { ability: entry.ability, level: entry.level ?? level, input: entry.input ?? null };
}

export function flattenBundles({ catalog }: WorldContent, definitions: readonly BundleDefinition[]): Bundle {
  const seen = new Set<string>();
  const setsOf = (names: readonly string[]): AbilitySet[] =>
    names.flatMap((name) =>
      seen.has(name) || !seen.add(name)
        ? []
        : ((catalog.find(ABILITY_SETS, name)?.definition as AbilitySet | undefined) ?? []),
    );
  const parts = definitions.flatMap((definition) => [definition, ...setsOf(definition.abilitySets)]);
  return {
    attributeSets: [...new Set(parts.flatMap(({ attributeSets }) => attributeSets))],
    abilities: parts.flatMap(({ abilities }) => abilities.map((entry) => toAbilityEntry(entry))),
    effects: parts.flatMap(({ effects }) =>
      effects.map((entry) =>
        typeof entry === 'string' ? { effect: entry, level: 1 } : { level: 1, ...entry },
      ),
    ),
  };
}

/** One list of claims for each ability of a bundle. Every system that is given it can share them. */
export function claimsFor({ abilities }: Bundle, holder: string): (readonly Claim[])[] {
  return abilities.map(({ level, input }) => [{ holder, level, input }]);
}

/** Attribute sets first, then abilities, then effects. What an optional dependency has taken with it is left out. */
export function giveBundle(
  layers: AbilityLayers,
  owner: Actor,
  bundle: Bundle,
  holder: string,
  claims = claimsFor(bundle, holder),
): void {
  const { definitions } = layers.kernel;
  layers.sets.hold(
    owner,
    bundle.attributeSets.filter((name) => definitions.canUse(ATTRIBUTE_SETS, name)),
    holder,
  );
  for (const [index, { ability }] of bundle.abilities.entries()) {
    if (definitions.canUse(ABILITIES, ability)) layers.grants.grant(owner, ability, claims[index] ?? []);
  }
  for (const { effect, level } of bundle.effects) {
    if (definitions.canUse(EFFECTS, effect))
      applyEffectTo(layers, owner, specFrom(layers.systems, effect, owner, level), holder);
  }
}

export function takeBundle({ lasting, grants, sets }: AbilityLayers, owner: Actor, holder: string): void {
  lasting.release(owner, holder);
  grants.release(owner, holder, 'none');
  sets.release(owner, holder);
}
