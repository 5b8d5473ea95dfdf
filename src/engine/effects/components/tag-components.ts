import * as z from 'zod';
import { tagListSchema } from '../../tags/tag-query.js';
import { defineEffectComponent } from '../effect-component.js';

export const tagsFieldSchema = z.strictObject({ tags: tagListSchema });

export const assetTagsComponent = defineEffectComponent({
  name: 'AssetTags',
  description: 'Tags that describe the effect itself, for queries. The target does not get them.',
  schema: tagsFieldSchema,
  tagsOf: ({ tags }) => ({ assetTags: tags }),
});

export const targetTagsComponent = defineEffectComponent({
  name: 'TargetTags',
  description: 'Tags that the target holds while the effect is in force.',
  schema: tagsFieldSchema,
  tagsOf: ({ tags }) => ({ grantedTags: tags }),
});

export const blockAbilityTagsComponent = defineEffectComponent({
  name: 'BlockAbilityTags',
  description: 'Abilities with these tags cannot be activated while the effect is in force.',
  schema: tagsFieldSchema,
  tagsOf: ({ tags }) => ({ blockedAbilityTags: tags }),
});
