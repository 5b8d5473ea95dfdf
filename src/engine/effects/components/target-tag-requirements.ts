import * as z from 'zod';
import {
  isEmptyRequirement,
  meetsRequirement,
  tagRequirementSchema,
  type TagRequirement,
} from '../../tags/tag-query.js';
import { defineEffectComponent } from '../effect-component.js';

/** An empty requirement is always met, which for a removal would mean that the effect could never be applied. */
function isToBeRemoved(tags: readonly string[], removal: TagRequirement | undefined): boolean {
  return removal !== undefined && !isEmptyRequirement(removal) && meetsRequirement(tags, removal);
}

export const targetTagRequirementsComponent = defineEffectComponent({
  name: 'TargetTagRequirements',
  description: "Ties the effect to the target's tags.",
  schema: z.strictObject({
    application: tagRequirementSchema.optional().describe('Must be met for the effect to be applied.'),
    ongoing: tagRequirementSchema.optional().describe('While it is not met, the effect is inhibited.'),
    removal: tagRequirementSchema.optional().describe('When it is met the effect ends, and is refused too.'),
  }),
  veto({ application, removal }, evaluation) {
    const tags = evaluation.tagsOf('target');
    if (!meetsRequirement(tags, application))
      return { reason: 'TagRequirements', why: `the target does not meet ${JSON.stringify(application)}` };
    return isToBeRemoved(tags, removal)
      ? {
          reason: 'TagRequirements',
          why: `the target meets its removal requirement ${JSON.stringify(removal)}`,
        }
      : undefined;
  },
  fateUnder({ ongoing, removal }, tags) {
    if (isToBeRemoved(tags, removal)) return 'remove';
    return meetsRequirement(tags, ongoing) ? undefined : 'inhibit';
  },
});
