/** The sections of effects and abilities, with the checks that look at both. */
import { ATTRIBUTE_SETS, type AttributeSetDefinition } from '../attributes/attribute-sets.js';
import { effectSchema, EFFECTS, type EffectDefinition } from '../effects/effect-definition.js';
import { checkVariables } from '../formulas/formula.js';
import type { CheckContext, DefinitionSection } from '../kernel/definition-section.js';
import { errorOf, warningOf, type Finding, type Problem } from '../kernel/findings.js';
import { findFields } from '../kernel/plain-data.js';
import { ABILITIES, abilitySchema, type AbilityDefinition } from './ability-definition.js';
import { EVENT_MAGNITUDE } from './run.js';

const SHORTEST_PERIOD_SECONDS = 0.001;

type Check = readonly [isFaulty: unknown, path: string, problem: Problem];

function failing(checks: readonly Check[]): Finding[] {
  return checks.filter(([isFaulty]) => isFaulty).map(([, path, problem]) => ({ ...problem, path: [path] }));
}

export const effectsSection: DefinitionSection<EffectDefinition> = {
  name: EFFECTS,
  description: 'Changes to attributes and tags: instant, lasting or periodic.',
  shape: 'map',
  schema: effectSchema,
  check(effect, context) {
    const { duration, period, stacking, executions } = effect;
    const isInstant = duration === undefined;
    return [
      ...failing([
        [
          typeof duration === 'number' && duration <= 0,
          'duration',
          errorOf(
            'invalid_value',
            'A duration is above 0. Leave it out for an instant effect, or use Infinite.',
          ),
        ],
        [
          typeof period === 'number' && period < SHORTEST_PERIOD_SECONDS,
          'period',
          errorOf('invalid_value', 'A period is at least 0.001 seconds.'),
        ],
        [
          isInstant && period !== undefined,
          'period',
          errorOf('invalid_value', 'An effect with a period needs a duration, which may be Infinite.'),
        ],
        [isInstant && stacking, 'stacking', warningOf('unreachable', 'An instant effect does not stack.')],
        [
          !isInstant && period === undefined && executions.length > 0,
          'executions',
          warningOf('unreachable', 'Executions run only in an instant or a periodic effect.'),
        ],
        [
          stacking?.clearOnOverflow && !stacking.denyOverflow,
          'stacking',
          warningOf('unreachable', 'clearOnOverflow does nothing without denyOverflow.'),
        ],
        [
          isInstant && grantsTags(effect),
          'components',
          warningOf('unreachable', 'An instant effect grants no tags. Give it a duration.'),
        ],
      ]),
      ...checkVariables(effect, {}),
      ...(isInstant || period !== undefined ? [] : checkUnspendable(effect, context)),
    ];
  },
};

export const abilitiesSection: DefinitionSection<AbilityDefinition> = {
  name: ABILITIES,
  description: 'What an actor can do, as a list of steps.',
  shape: 'map',
  schema: abilitySchema,
  check(ability, context) {
    const [cost, cooldown] = [ability.cost, ability.cooldown].map((name) =>
      name === undefined ? undefined : (context.find(EFFECTS, name) as EffectDefinition | undefined),
    );
    const steps = findFields(ability.steps, 'type');
    const lacks = (half: string): boolean => !steps.some(({ value }) => value === 'Commit' || value === half);
    const variables = [
      EVENT_MAGNITUDE,
      ...findFields(ability.steps, 'variable').map(({ value }) => String(value)),
    ];
    return [
      ...failing([
        [
          cost && cost.duration !== undefined,
          'cost',
          errorOf('invalid_value', `A cost is an instant effect, and ${ability.cost} has a duration.`),
        ],
        [
          cooldown && cooldown.duration === undefined,
          'cooldown',
          errorOf(
            'invalid_value',
            `A cooldown is a lasting effect, and ${ability.cooldown} has no duration.`,
          ),
        ],
        [
          cooldown && !grantsTags(cooldown),
          'cooldown',
          errorOf('invalid_value', `A cooldown must grant a tag, and ${ability.cooldown} has no TargetTags.`),
        ],
        [
          cost && lacks('CommitCost'),
          'cost',
          warningOf('never_committed', 'No Commit or CommitCost step pays this cost.'),
        ],
        [
          cooldown && lacks('CommitCooldown'),
          'cooldown',
          warningOf('never_committed', 'No Commit or CommitCooldown step starts this cooldown.'),
        ],
        [
          ability.instancing === 'NonInstanced',
          'instancing',
          warningOf('deprecated', 'NonInstanced is deprecated, and runs as InstancedPerExecution.'),
        ],
      ]),
      ...checkVariables({ steps: ability.steps }, { variables }),
      ...checkVariables({ canActivate: ability.canActivate }, {}),
    ];
  },
};

function grantsTags({ components }: EffectDefinition): boolean {
  return components.some(({ type, tags }) => type === 'TargetTags' && Array.isArray(tags) && tags.length > 0);
}

function checkUnspendable({ modifiers }: EffectDefinition, context: CheckContext): Finding[] {
  return modifiers.flatMap(({ attribute, op, magnitude }, index) => {
    const neutral = op === 'AddBase' || op === 'AddFinal' || op === 'Override' ? 0 : 1;
    const mayRaise =
      typeof magnitude !== 'number' || (op === 'DivideAdditive' ? magnitude < neutral : magnitude > neutral);
    const spender = mayRaise ? context.once(findSpenders).get(attribute) : undefined;
    if (spender === undefined) return [];
    const message = `This lasting modifier raises the current value of ${attribute}, but ${spender} can spend only its base value.`;
    return [{ ...warningOf('unspendable', message), path: ['modifiers', index] }];
  });
}

/** For each attribute that is spent, one cost or meta attribute that spends it. */
function findSpenders(context: CheckContext): Map<string, string> {
  const spenders = new Map<string, string>();
  for (const { attributes } of context.list(ATTRIBUTE_SETS) as AttributeSetDefinition[]) {
    for (const [name, { meta }] of Object.entries(attributes)) {
      for (const spent of meta && 'subtractFrom' in meta ? meta.subtractFrom : [])
        spenders.set(spent, `the meta attribute ${name}`);
    }
  }
  for (const { cost } of context.list(ABILITIES) as AbilityDefinition[]) {
    const effect =
      cost === undefined ? undefined : (context.find(EFFECTS, cost) as EffectDefinition | undefined);
    for (const { attribute } of effect?.modifiers ?? []) spenders.set(attribute, `the cost ${cost}`);
  }
  return spenders;
}
