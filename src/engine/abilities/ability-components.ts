/** The effect components that act on abilities. */
import * as z from 'zod';
import { tagsFieldSchema } from '../effects/components/tag-components.js';
import { defineEffectComponent, type EffectSite } from '../effects/effect-component.js';
import { caselessEnum } from '../kernel/schemas.js';
import { ABILITIES } from './ability-definition.js';
import type { AbilityLayers } from './ability-layers.js';
import { REMOVAL_POLICIES } from './ability-records.js';
import { abilityListSchema, toAbilityEntry } from './bundles.js';

type Site = EffectSite<AbilityLayers>;

export const abilitiesComponent = defineEffectComponent({
  name: 'Abilities',
  description:
    "Grants abilities while the effect is in force, at the effect's level unless an entry has its own.",
  schema: z.strictObject({
    abilities: abilityListSchema,
    removalPolicy: caselessEnum(REMOVAL_POLICIES)
      .default('CancelImmediately')
      .describe('What becomes of them when the effect ends.'),
  }),
  onActive({ abilities, removalPolicy }, { layers, owner, spec, active }: Site) {
    for (const { ability, level, input } of abilities.map((entry) => toAbilityEntry(entry, spec.level))) {
      if (active && layers.kernel.definitions.canUse(ABILITIES, ability))
        layers.grants.grant(owner, ability, [{ holder: active.id, level, input, removalPolicy }]);
    }
  },
});

function cancelTagged(
  { tags }: { readonly tags: readonly string[] },
  { layers, owner, spec, active }: Site,
): void {
  if (!active?.isInhibited)
    layers.activations.cancelTagged(owner, tags, `The effect ${spec.effect} cancelled it.`);
}

export const cancelAbilityTagsComponent = defineEffectComponent({
  name: 'CancelAbilityTags',
  description:
    'Cancels running abilities with these tags, on each application and when the effect comes back into force.',
  schema: tagsFieldSchema,
  onActive: cancelTagged,
  onApplied: cancelTagged,
});
