import * as z from 'zod';
import { EFFECTS } from '../effects/effect-definition.js';
import { conditionSchema } from '../effects/magnitude.js';
import { digest } from '../kernel/digest.js';
import { reference, type TypedEntry } from '../kernel/markers.js';
import { caselessEnum } from '../kernel/schemas.js';
import { bindEntry, type BoundEntry, type WorldContent } from '../kernel/world-content.js';
import { TAGS } from '../tags/tag-name.js';
import { tagListSchema } from '../tags/tag-query.js';
import { stepListSchema, STEPS, type StepType } from './ability-step.js';

export const ABILITIES = 'abilities';

const triggerSchema = z.strictObject({
  source: caselessEnum(['GameplayEvent', 'OwnedTagAdded', 'OwnedTagPresent']).default('GameplayEvent'),
  tag: reference(TAGS),
});

export const abilitySchema = z.strictObject({
  tags: tagListSchema.describe('What other abilities and effects block or cancel it by.'),
  cost: reference(EFFECTS).optional().describe('An instant effect.'),
  cooldown: reference(EFFECTS).optional().describe('A lasting effect that grants a tag.'),
  activationOwnedTags: tagListSchema.describe('Held by the owner while it runs.'),
  activationRequiredTags: tagListSchema,
  activationBlockedTags: tagListSchema,
  sourceRequiredTags: tagListSchema.describe("Tested against a triggering event's instigator."),
  sourceBlockedTags: tagListSchema,
  targetRequiredTags: tagListSchema.describe("Tested against a triggering event's target."),
  targetBlockedTags: tagListSchema,
  cancelAbilitiesWithTags: tagListSchema,
  blockAbilitiesWithTags: tagListSchema,
  canActivate: conditionSchema.optional(),
  instancing: caselessEnum(['InstancedPerActor', 'InstancedPerExecution', 'NonInstanced']).default(
    'InstancedPerActor',
  ),
  retrigger: z
    .boolean()
    .default(false)
    .describe('Whether activating it while it runs cancels that run and starts again.'),
  triggers: z.array(triggerSchema).prefault([]),
  netExecution: caselessEnum(['LocalPredicted', 'LocalOnly', 'ServerInitiated', 'ServerOnly']).default(
    'LocalPredicted',
  ),
  netSecurity: caselessEnum([
    'ClientOrServer',
    'ServerOnlyExecution',
    'ServerOnlyTermination',
    'ServerOnly',
  ]).default('ClientOrServer'),
  steps: stepListSchema.prefault([]),
});

export type AbilityDefinition = z.output<typeof abilitySchema>;

export interface Step extends BoundEntry<StepType> {
  /** Its inner lists, by their places in the program. */
  readonly blocks: readonly number[];
  readonly onTimeout: number | undefined;
}

export interface Ability extends AbilityDefinition {
  /** Every list of steps, its own first, so that two numbers say where a run is. */
  readonly program: readonly (readonly Step[])[];
  readonly fingerprint: string;
}

/** One whose definition is gone does nothing, and waits to be torn down. */
export function abilityOf(content: WorldContent, name: string): Ability {
  return content.derive(resolve, name);
}

function resolve(content: WorldContent, name: string): Ability {
  const found = content.catalog.find(ABILITIES, name)?.definition as AbilityDefinition | undefined;
  const definition = found ?? abilitySchema.parse({});
  const program: Step[][] = [];
  const addList = (entries: readonly TypedEntry[]): number => {
    const list: Step[] = [];
    const place = program.push(list) - 1;
    for (const entry of entries) {
      const { type, params } = bindEntry<StepType>(content, STEPS, entry);
      const onTimeout =
        type.hears && params.onTimeout ? addList(params.onTimeout as TypedEntry[]) : undefined;
      list.push({ type, params, blocks: type.blocksOf?.(params).map(addList) ?? [], onTimeout });
    }
    return place;
  };
  addList(definition.steps);
  return { ...definition, program, fingerprint: digest(found) };
}
