/** Changing base values: an instant effect, or one tick of a periodic one. */
import * as z from 'zod';
import type { Actor } from '../actors/actor.js';
import type { AttributeLayers } from '../attributes/attribute-layers.js';
import { execute, operationSchema, scaleByStacks, type Operation } from '../attributes/operations.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { formulaOf } from '../formulas/formula.js';
import { valueOf } from '../kernel/result.js';
import { bindEntry } from '../kernel/world-content.js';
import { calculationContext, EXECUTIONS, type ExecutionType } from './calculations.js';
import { emitCues } from './cues.js';
import type { Veto } from './effect-component.js';
import type { Effect } from './effect-definition.js';
import type { EffectSpec } from './effect-spec.js';
import type { Evaluation } from './evaluation.js';

export interface Change {
  readonly attribute: string;
  readonly op: Operation;
  /** For one stack. */
  readonly magnitude: number;
}

/** What an execution will do, worked out before anything has changed. */
export interface ExecutionPlan {
  readonly modifiers: readonly Change[];
  /** Those of the first execution, if no modifier comes before it to change what it reads. */
  readonly firstOutputs: readonly Change[] | undefined;
}

const outputsSchema = z.array(
  z.object({
    attribute: z.string(),
    op: operationSchema,
    magnitude: z.custom<number>((value) => typeof value === 'number'),
  }),
);

export function planExecution(
  effect: Effect,
  modifiers: readonly Change[],
  evaluation: Evaluation,
): ExecutionPlan | Veto {
  const outputs = effect.executions.map((execution) => outputsOf(execution, evaluation));
  const veto =
    vetoMissing(evaluation) ??
    vetoOverflow(outputs.length === 0 ? modifiers : modifiers.concat(...outputs), effect, evaluation);
  return veto ?? { modifiers, firstOutputs: modifiers.length === 0 ? outputs[0] : undefined };
}

/** Modifiers run in order, then executions, each of which sees what came before it. */
export function runExecution(effect: Effect, plan: ExecutionPlan, evaluation: Evaluation): void {
  const { layers, target, spec, source, cause } = evaluation;
  const { attributes, actors } = layers;
  const stacks = stacksCounted(effect, evaluation);
  let first: number | undefined;
  const change = ({ attribute: name, op, magnitude }: Change): void => {
    const attribute = attributes.store.find(target, name);
    if (!attribute)
      return actors.emit('effect.modifier-skipped', target, { effect: spec.effect, attribute: name });
    const value = scaleByStacks(op, magnitude, stacks);
    const base = execute(op, attribute.base, value);
    if (!Number.isFinite(base) || !Number.isFinite(value)) return;
    first ??= value;
    attributes.setBase(target, attribute, base, cause);
  };

  plan.modifiers.forEach(change);
  effect.executions.forEach((execution, index) =>
    ((index === 0 && plan.firstOutputs) || outputsOf(execution, evaluation)).forEach(change),
  );
  announceExecution(layers, effect, spec, target, source, first);
}

/** `magnitude` is that of its first change. */
export function announceExecution(
  { kernel, actors }: AttributeLayers,
  { cues }: Effect,
  spec: EffectSpec,
  target: Actor,
  source: Actor | undefined,
  magnitude: number | undefined,
): void {
  kernel.emit('effect.executed', { actor: target.id, effect: spec.effect, source: source?.id }, target.class);
  if (cues.length > 0) emitCues(actors, target, cues, 'Executed', { source, magnitude, place: spec.context });
}

export function vetoMissing({ missingTag }: Evaluation): Veto | undefined {
  return missingTag === undefined
    ? undefined
    : { reason: 'SetByCallerMissing', why: `it needs a value for ${missingTag} in "setByCaller"` };
}

export function vetoNotFinite(subject: string): Veto {
  return { reason: 'NotFinite', why: `${subject} would not be a finite number` };
}

export function stacksCounted({ stacking }: Effect, { stacks }: { readonly stacks: number }): number {
  return stacking?.factorInStackCount === false ? 1 : stacks;
}

/** Plays the changes through on the side, so that a refused effect changes nothing. */
function vetoOverflow(changes: readonly Change[], effect: Effect, evaluation: Evaluation): Veto | undefined {
  const stacks = stacksCounted(effect, evaluation);
  const bases = changes.length > 1 ? new Map<string, number>() : undefined;
  for (const { attribute, op, magnitude } of changes) {
    const value = scaleByStacks(op, magnitude, stacks);
    const base = execute(op, bases?.get(attribute) ?? evaluation.valuesOf('target', attribute).base, value);
    if (!Number.isFinite(value) || !Number.isFinite(base)) return vetoNotFinite(attribute);
    if (!evaluation.layers.attributes.staysFinite(evaluation.target, attribute, base))
      return vetoNotFinite(attribute);
    bases?.set(attribute, base);
  }
  return undefined;
}

function outputsOf(execution: Effect['executions'][number], evaluation: Evaluation): Change[] {
  const { content, definitions, scripts } = evaluation.layers.kernel;
  if ('outputs' in execution) {
    return execution.outputs.map(({ attribute, op, formula }) => ({
      attribute,
      op,
      magnitude: formulaOf(content, formula)(evaluation),
    }));
  }
  const { type, params } = bindEntry<ExecutionType>(content, EXECUTIONS, execution.custom);
  const outputs = outputsSchema.safeParse(
    type.execute(params, calculationContext(evaluation, scripts.reader)),
  );
  if (!outputs.success)
    throw new TypeError(`The execution ${type.name} must return a list of { attribute, op?, magnitude }.`);
  return outputs.data.map((output) => ({
    ...output,
    attribute: valueOf(definitions.find(ATTRIBUTES, output.attribute)),
  }));
}
