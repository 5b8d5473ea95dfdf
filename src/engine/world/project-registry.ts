import * as z from 'zod';
import type { ActionParams } from '../actions/action-type.js';
import type { BehaviourParams } from '../components/behaviour.js';
import type { Observer, PolicyHook } from '../features/hooks.js';
import { quote } from '../kernel/findings.js';
import { parseValue } from '../kernel/issues.js';
import { reference } from '../kernel/markers.js';
import { didYouMean, foldName } from '../kernel/names.js';
import type { Owner } from '../kernel/owner.js';
import { formatPath } from '../kernel/schemas.js';
import type { EntryType, TypesByKind } from '../kernel/type-registry.js';
import * as abilityTypes from './project-ability-types.js';
import * as targetingTypes from './project-targeting-types.js';
import {
  actionOptionsSchema,
  behaviourOptionsSchema,
  functionSchema,
  type ActionOptions,
  type BehaviourOptions,
} from './project-types.js';
import { REFERABLE_SECTIONS, type TypeKinds } from './stock.js';

/** What the default export of `Source/gameplay.js` is handed. */
export interface ProjectRegistry {
  /** Zod, since a project has no `node_modules`. */
  readonly z: typeof z;
  readonly reference: (section: string) => z.ZodType<string, string>;
  readonly addAction: <Params = ActionParams>(options: ActionOptions<Params>) => void;
  readonly addBehaviour: <Params = BehaviourParams>(options: BehaviourOptions<Params>) => void;
  readonly addAttributeHook: <Params = ActionParams>(
    options: abilityTypes.AttributeHookOptions<Params>,
  ) => void;
  readonly addMagnitude: <Params = ActionParams>(options: abilityTypes.MagnitudeOptions<Params>) => void;
  readonly addExecution: <Params = ActionParams>(options: abilityTypes.ExecutionOptions<Params>) => void;
  readonly addEffectComponent: <Params = ActionParams>(
    options: abilityTypes.EffectComponentOptions<Params>,
  ) => void;
  readonly addAbilityStep: <Params = ActionParams>(options: abilityTypes.AbilityStepOptions<Params>) => void;
  readonly addTargetingTask: <Params = ActionParams>(
    options: targetingTypes.TargetingTaskOptions<Params>,
  ) => void;
  readonly addTraceShape: <Params = ActionParams>(options: targetingTypes.TraceShapeOptions<Params>) => void;
  readonly addObserver: (observer: Observer) => void;
  /** For the project's code only. */
  readonly setPolicyHook: (hook: PolicyHook) => void;
}

export interface CodeAdditions {
  readonly types: TypesByKind<TypeKinds>;
  readonly observers: readonly Observer[];
  readonly policyHook?: PolicyHook;
}

/** Runs a project's or a feature's default export, and gathers what it adds. Throws what it throws. */
export async function collectAdditions(
  owner: Owner,
  setUp: (registry: ProjectRegistry) => unknown,
): Promise<CodeAdditions> {
  const types: { [Kind in keyof TypeKinds]: TypeKinds[Kind][] } = {
    actions: [],
    behaviours: [],
    attributeHooks: [],
    magnitudes: [],
    executions: [],
    effectComponents: [],
    steps: [],
    targetingTasks: [],
    traceShapes: [],
  };
  const observers: Observer[] = [];
  let policyHook: PolicyHook | undefined;
  await setUp({
    z,
    reference: checkedReference,
    addAction: adder('addAction', actionOptionsSchema, types.actions),
    addBehaviour: adder('addBehaviour', behaviourOptionsSchema, types.behaviours),
    addAttributeHook: adder(
      'addAttributeHook',
      abilityTypes.attributeHookOptionsSchema,
      types.attributeHooks,
    ),
    addMagnitude: adder('addMagnitude', abilityTypes.magnitudeOptionsSchema, types.magnitudes),
    addExecution: adder('addExecution', abilityTypes.executionOptionsSchema, types.executions),
    addEffectComponent: adder(
      'addEffectComponent',
      abilityTypes.effectComponentOptionsSchema,
      types.effectComponents,
    ),
    addAbilityStep: adder('addAbilityStep', abilityTypes.abilityStepOptionsSchema, types.steps),
    addTargetingTask: adder(
      'addTargetingTask',
      targetingTypes.targetingTaskOptionsSchema,
      types.targetingTasks,
    ),
    addTraceShape: adder('addTraceShape', targetingTypes.traceShapeOptionsSchema, types.traceShapes),
    addObserver(observer) {
      observers.push(checked('addObserver', functionSchema<Observer>(), observer));
    },
    setPolicyHook(hook) {
      if (owner !== null)
        throw new Error("setPolicyHook: Only the project's own code may set the policy hook.");
      if (policyHook !== undefined) throw new Error('setPolicyHook: The policy hook is already set.');
      policyHook = checked('setPolicyHook', functionSchema<PolicyHook>(), hook);
    },
  });
  // Copies, so that code which keeps the registry cannot add to them later.
  const copies = Object.fromEntries(Object.entries(types).map(([kind, list]) => [kind, [...list]]));
  return { types: copies as typeof types, observers: [...observers], policyHook };
}

/** Project code is plain JavaScript, so no compiler has checked its arguments. */
function checked<Value>(method: string, schema: z.ZodType<Value>, argument: unknown): Value {
  const parsed = parseValue(schema, argument);
  if (parsed.ok) return parsed.value;
  const issues = parsed.error.map(({ path, message }) =>
    path.length === 0 ? message : `${formatPath(path)}: ${message}`,
  );
  throw new TypeError(`${method}: ${issues.join(' ')}`);
}

function checkedReference(argument: string): z.ZodType<string, string> {
  const section = checked('reference', z.string(), argument);
  if (REFERABLE_SECTIONS.includes(section)) return reference(section);
  const hint = didYouMean(section, REFERABLE_SECTIONS) || ` Use one of ${REFERABLE_SECTIONS.join(', ')}.`;
  throw new TypeError(`reference: Nothing can refer to ${quote(section)}.${hint}`);
}

function adder<Type extends EntryType>(
  method: string,
  schema: z.ZodType<Type>,
  types: Type[],
): (options: unknown) => void {
  return (options) => {
    const type = checked(method, schema, options);
    if (types.some(({ name }) => foldName(name) === foldName(type.name)))
      throw new Error(`${method}: ${quote(type.name)} is added twice.`);
    types.push(type);
  };
}
