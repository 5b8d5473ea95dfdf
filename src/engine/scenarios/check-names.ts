import { ABILITIES } from '../abilities/ability-definition.js';
import { EXPERIENCES, FEATURES } from '../actions/experiences.js';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { EFFECTS } from '../effects/effect-definition.js';
import type { FeatureGraph } from '../features/graph.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { quote } from '../kernel/findings.js';
import type { Issue } from '../kernel/issues.js';
import { didYouMean, foldName } from '../kernel/names.js';
import type { ValuePath } from '../kernel/schemas.js';
import type { WorldContent } from '../kernel/world-content.js';
import { TAGS } from '../tags/tag-name.js';
import { COMMANDS } from '../world/commands.js';
import type { Scenario } from './scenario.js';

const ACTORS = 'actors';

/** What each field names, wherever it is written. */
const NAMED_BY: Readonly<Record<string, string>> = {
  experience: EXPERIENCES,
  features: FEATURES,
  activate: FEATURES,
  deactivate: FEATURES,
  class: ACTOR_CLASSES,
  abilities: ABILITIES,
  cast: ABILITIES,
  apply: EFFECTS,
  health: ATTRIBUTES,
  attribute: ATTRIBUTES,
  attributes: ATTRIBUTES,
  has: TAGS,
  lacks: TAGS,
  setByCaller: TAGS,
  stopAtDeathOf: ACTORS,
  actor: ACTORS,
  target: ACTORS,
  of: ACTORS,
  dps: ACTORS,
  damage: ACTORS,
  timeToKill: ACTORS,
  survives: ACTORS,
};

/** All that can be seen to be wrong before a scenario runs. */
export function checkNames(scenario: Scenario, content: WorldContent, graph: FeatureGraph): Issue[] {
  const knownIn = (section: string): readonly string[] => {
    if (section === ACTORS) return Object.keys(scenario.actors);
    return section === FEATURES
      ? graph.order
      : Array.from(content.declarationsOf(section), ({ name }) => name);
  };
  const check = (section: string, name: string, path: ValuePath): Issue[] => {
    const known = knownIn(section);
    const wanted = foldName(section === TAGS ? content.redirect(name) : name);
    if (known.some((each) => (section === ACTORS ? each === name : foldName(each) === wanted))) return [];
    return [{ path, message: `There is no ${quote(name)} among the ${section}.${didYouMean(name, known)}` }];
  };
  const checkFields = (entry: object, path: ValuePath): Issue[] =>
    Object.entries(NAMED_BY).flatMap(([field, section]) =>
      namesIn((entry as Record<string, unknown>)[field]).flatMap(([name, ...inner]) =>
        check(section, name, [...path, field, ...inner]),
      ),
    );
  return [
    ...checkFields(scenario, []),
    ...Object.entries(scenario.actors).flatMap(([id, actor]) => checkFields(actor, [ACTORS, id])),
    ...scenario.timeline.flatMap((action, index) => [
      ...checkFields(action, ['timeline', index]),
      ...checkCommand(action.command, ['timeline', index, 'command']),
      ...checkTime(action.at, scenario, ['timeline', index, 'at']),
    ]),
    ...scenario.expect.flatMap((expectation, index) => [
      ...checkFields(expectation, ['expect', index]),
      ...checkTime(expectation.at, scenario, ['expect', index, 'at']),
      ...checkLevels(expectation.levels, scenario, ['expect', index, 'levels']),
    ]),
  ];
}

/** Of a name, a list of names or a map by name, each with its way from there. */
function namesIn(value: unknown): [name: string, ...path: ValuePath][] {
  if (typeof value === 'string') return [[value]];
  if (Array.isArray(value)) return value.map((name, index) => [String(name), index]);
  return Object.keys(value ?? {}).map((name) => [name, name]);
}

function checkCommand(command: object | undefined, path: ValuePath): Issue[] {
  if (!command) return [];
  const parsed = COMMANDS.parse(command);
  if (!parsed.ok) return parsed.error.map((issue) => ({ ...issue, path: [...path, ...issue.path] }));
  return parsed.value.operation.type === 'step'
    ? [{ path, message: 'A scenario steps its own clock. Give what follows a later "at".' }]
    : [];
}

function checkTime(at: number | undefined, { seconds }: Scenario, path: ValuePath): Issue[] {
  return at !== undefined && at > seconds
    ? [{ path, message: `The scenario ends at ${seconds} s. Raise its "seconds".` }]
    : [];
}

/** An expectation for a level that is never run could not fail. */
function checkLevels(wanted: readonly number[] | undefined, { levels }: Scenario, path: ValuePath): Issue[] {
  return wanted && (wanted.length === 0 || wanted.some((level) => !levels.includes(level)))
    ? [{ path, message: `Expected some of the scenario's levels: ${levels.join(', ')}.` }]
    : [];
}
