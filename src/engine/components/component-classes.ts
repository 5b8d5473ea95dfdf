import * as z from 'zod';
import { ClassTree, type Lineage } from '../kernel/class-tree.js';
import { reference, referenceRecord, typedEntry } from '../kernel/markers.js';
import { foldName } from '../kernel/names.js';
import { jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import type { WorldContent } from '../kernel/world-content.js';
import { TAGS } from '../tags/tag-name.js';
import { BEHAVIOURS, type BehaviourParams, type BehaviourType } from './behaviour.js';

export const COMPONENT_CLASSES = 'componentClasses';

const ROOT = 'GameFrameworkComponent';

/** The actor class that each built-in component class needs as its owner. */
const OWNER_KINDS: ReadonlyMap<string, string> = new Map([
  ['PawnComponent', 'Pawn'],
  ['ControllerComponent', 'Controller'],
  ['PlayerStateComponent', 'PlayerState'],
  ['GameStateComponent', 'GameState'],
]);

const requirementSchema = z.strictObject({
  facts: z.array(nameSchema).default([]).describe('Facts that must be true on the actor.'),
  features: namedRecord(reference(TAGS))
    .prefault({})
    .describe('Features that must exist, and the state that each must have reached.'),
  allFeatures: reference(TAGS)
    .optional()
    .describe('The state that every other feature of the actor must have reached.'),
});

export const componentClassSchema = z.strictObject({
  extends: reference(COMPONENT_CLASSES)
    .prefault(ROOT)
    .describe('Its parent, from which it inherits everything.'),
  properties: namedRecord(jsonSchema).prefault({}).describe("Each instance's starting data."),
  initState: z
    .strictObject({
      feature: nameSchema
        .optional()
        .describe("Its name among the actor's features. By default, the class's."),
      requires: referenceRecord(TAGS, requirementSchema)
        .prefault({})
        .describe('By state. A state that is not listed needs nothing.'),
    })
    .optional(),
  behaviour: typedEntry(BEHAVIOURS).optional().describe("Code of the project's own."),
});

export type ComponentClassDefinition = z.output<typeof componentClassSchema>;
export type Requirement = z.output<typeof requirementSchema>;

export const componentClassTree = new ClassTree<ComponentClassDefinition>(COMPONENT_CLASSES, {
  [ROOT]: null,
  ...Object.fromEntries(Array.from(OWNER_KINDS.keys(), (name) => [name, ROOT])),
});

export interface InitRules {
  readonly feature: string;
  /** By folded state: the requirements of the class and of its ancestors, which must all hold. */
  readonly requires: ReadonlyMap<string, readonly Requirement[]>;
}

/** A component class with all that it inherits. */
export interface ComponentClass {
  readonly lineage: readonly string[];
  readonly owners: readonly string[];
  readonly properties: Readonly<Record<string, unknown>>;
  readonly init: InitRules | undefined;
  readonly behaviour: { readonly type: BehaviourType; readonly params: BehaviourParams } | undefined;
  /** The behaviour that it names, if its code failed to load on this thread. */
  readonly lostBehaviour: string | undefined;
}

export function componentClassOf(content: WorldContent, name: string): ComponentClass {
  return content.derive(resolve, name);
}

function resolve(content: WorldContent, name: string): ComponentClass {
  const lineage = componentClassTree.lineage(content, name);
  const { type: typeName, ...params } =
    lineage.definitions.findLast((each) => each.behaviour)?.behaviour ?? {};
  const type = typeName === undefined ? undefined : content.findType<BehaviourType>(BEHAVIOURS, typeName);
  return {
    lineage: lineage.names,
    owners: lineage.owners,
    properties: Object.fromEntries(
      lineage.definitions.flatMap(({ properties }) => Object.entries(properties)),
    ),
    init: initRulesOf(lineage),
    behaviour: type && { type, params },
    lostBehaviour: type ? undefined : typeName,
  };
}

export function initRulesOf({ definitions }: Lineage<ComponentClassDefinition>): InitRules | undefined {
  let feature: string | undefined;
  const requires = new Map<string, Requirement[]>();
  for (const { name, initState } of definitions) {
    if (!initState) continue;
    feature = initState.feature ?? feature ?? name;
    for (const [state, requirement] of Object.entries(initState.requires))
      requires.set(foldName(state), [...(requires.get(foldName(state)) ?? []), requirement]);
  }
  return feature === undefined ? undefined : { feature, requires };
}

/** Why a component class cannot go on an actor class, if it cannot. Both are given as lineages. */
export function findMisfit(component: readonly string[], actor: readonly string[]): string | undefined {
  const builtIn = component.find((name) => OWNER_KINDS.has(name));
  const kind = builtIn && OWNER_KINDS.get(builtIn);
  if (!kind || actor.includes(kind)) return undefined;
  return `${component[0]} is a ${builtIn}, so its owner must be a ${kind}, and ${actor[0]} is not.`;
}
