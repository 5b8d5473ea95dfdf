/** Cuts definitions down to what a client can foresee: nothing random, none of the project's code, and no other actor. */
import type { AbilityDefinition } from '../abilities/ability-definition.js';
import type { AttributeSetDefinition } from '../attributes/attribute-sets.js';
import { effectSchema, type EffectDefinition } from '../effects/effect-definition.js';
import type { TypedEntry } from '../kernel/markers.js';
import { findFields } from '../kernel/plain-data.js';

/** Stands for every step past which nothing is predicted. */
export const HALT = 'Halt';
/** On every effect, so that a predictor hears of each application. */
export const WITNESS = 'Witness';

const KEPT_COMPONENTS = [
  'AssetTags',
  'TargetTags',
  'BlockAbilityTags',
  'TargetTagRequirements',
  'Immunity',
  'AdditionalEffects',
  'CustomCanApply',
];
/** What these do is left to the server, and does not decide whether their effect applies. */
const DROPPED_COMPONENTS = ['CancelAbilityTags', 'RemoveOther', 'Abilities', 'UIData'];

const PLAIN_STEPS = ['Commit', 'CommitCost', 'CommitCooldown', 'End', 'WaitTargetData'];
const DROPPED_STEPS = [
  'RemoveEffects',
  'SendEvent',
  'SpawnActor',
  'DestroyActor',
  'Target',
  'PushTargetOverride',
];

function mentions(value: unknown, pattern: RegExp): boolean {
  return findFields(value, 'formula').some((found) => pattern.test(String(found.value)));
}

function isForeseeable(value: unknown): boolean {
  return findFields(value, 'custom').length === 0 && !mentions(value, /\brandom\s*\(/i);
}

/** Between steps, `target` is an actor that the server picks. */
function isOwnBusiness(value: unknown): boolean {
  const readsTarget = findFields(value, 'from').some((found) => found.value === 'Target');
  return isForeseeable(value) && !readsTarget && !mentions(value, /\btarget(HasTag)?\s*[.(]/i);
}

export function predictableAttributeSet({
  attributes,
  ...set
}: AttributeSetDefinition): AttributeSetDefinition {
  const entries = Object.entries(attributes).map(
    ([name, rule]) => [name, { ...rule, hooks: [] as TypedEntry[] }] as const,
  );
  return { ...set, attributes: Object.fromEntries(entries) };
}

/** One that may or may not apply does nothing. */
export function predictableEffect(effect: EffectDefinition): EffectDefinition {
  const { duration, period, modifiers, stacking } = effect;
  const isKept = (entry: TypedEntry): boolean => KEPT_COMPONENTS.includes(entry.type) && isForeseeable(entry);
  const isCertain = (entry: TypedEntry): boolean =>
    isKept(entry) ||
    DROPPED_COMPONENTS.includes(entry.type) ||
    (entry.type === 'ChanceToApply' && typeof entry.chance === 'number' && entry.chance >= 1);
  if (!effect.components.every(isCertain)) return effectSchema.parse({});
  return {
    ...effect,
    duration: isForeseeable(duration) ? duration : 'Infinite',
    period: undefined,
    modifiers: duration !== undefined && period !== undefined ? [] : modifiers.filter(isForeseeable),
    executions: [],
    stacking: stacking && { ...stacking, overflowEffects: [], clearOnOverflow: false },
    components: [{ type: WITNESS }, ...effect.components.filter(isKept)],
  };
}

export function predictableAbility(ability: AbilityDefinition): AbilityDefinition {
  return {
    ...ability,
    canActivate: isForeseeable(ability.canActivate) ? ability.canActivate : undefined,
    cancelAbilitiesWithTags: [],
    triggers: [],
    steps: predictableSteps(ability.steps),
  };
}

function predictableSteps(steps: unknown): TypedEntry[] {
  return (steps as TypedEntry[]).flatMap((step): TypedEntry[] => {
    const { type, to, formula, count, magnitude, setByCaller } = step;
    if (PLAIN_STEPS.includes(type)) return [{ ...step, onTimeout: undefined }];
    if (DROPPED_STEPS.includes(type)) return [];
    if (type === 'ApplyEffect') return to === 'Self' && isForeseeable(setByCaller) ? [step] : [];
    if (type === 'Cue')
      return to === 'Self' ? [{ ...step, magnitude: isForeseeable(magnitude) ? magnitude : undefined }] : [];
    if (!['Set', 'If', 'Repeat'].includes(type) || !isOwnBusiness([{ formula }, count]))
      return [{ type: HALT }];
    return [{ ...step, steps: predictableSteps(step.steps ?? []), else: predictableSteps(step.else ?? []) }];
  });
}
