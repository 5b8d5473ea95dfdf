/** The types that a project's code can add to the ability system, and how each becomes one like the stock ones. */
import * as z from 'zod';
import type { StepOutcome, StepType } from '../abilities/ability-step.js';
import type { Run } from '../abilities/run.js';
import { follow } from '../actors/actor-ref.js';
import type { AttributeHooks, AttributeHookType } from '../attributes/attribute-hook.js';
import {
  calculationContext,
  type CalculationContext,
  type ExecutionType,
  type MagnitudeType,
} from '../effects/calculations.js';
import type { EffectComponentType, EffectSite } from '../effects/effect-component.js';
import { Evaluation } from '../effects/evaluation.js';
import { valueOf } from '../kernel/result.js';
import { runScript, type ScriptWorld } from '../kernel/script-world.js';
import type { Vector } from '../spatial/transform.js';
import { typeFields, worldFunctionSchema, type TypeOptions } from './project-types.js';

type Fields = Readonly<Record<string, unknown>>;

export type MagnitudeOptions<Params> = TypeOptions<Params> & Pick<MagnitudeType<Params>, 'calculate'>;
export type ExecutionOptions<Params> = TypeOptions<Params> & Pick<ExecutionType<Params>, 'execute'>;
export type AttributeHookOptions<Params> = TypeOptions<Params> & AttributeHooks<Params>;

export interface EffectContext extends CalculationContext<ScriptWorld> {
  readonly effect: string;
  /** Null for an instant effect. */
  readonly handle: string | null;
}

export interface EffectComponentOptions<Params> extends TypeOptions<Params> {
  /** Anything but true refuses the effect with the reason `Custom`. Text says why. */
  readonly canApply?: (params: Params, context: CalculationContext) => boolean | string;
  readonly onApplied?: (params: Params, context: EffectContext) => void;
  readonly onRemoved?: (params: Params, context: EffectContext & { readonly expired: boolean }) => void;
}

export interface StepContext extends CalculationContext<ScriptWorld> {
  readonly ability: string;
  readonly avatar: string;
  readonly targets: readonly string[];
  /** Where it was aimed, if anywhere. */
  readonly location: Vector | undefined;
  readonly eventInstigator: string | undefined;
  readonly vars: Readonly<Record<string, number>>;
  readonly setVar: (name: string, value: number) => void;
  readonly setTargets: (ids: readonly string[]) => void;
}

export interface AbilityStepOptions<Params> extends TypeOptions<Params> {
  /** Returning nothing goes on to the next step. */
  readonly run: (
    params: Params,
    context: StepContext,
  ) => void | 'end' | 'cancel' | { readonly waitSeconds: number };
}

export const magnitudeOptionsSchema: z.ZodType<MagnitudeType> = z.strictObject({
  ...typeFields,
  calculate: worldFunctionSchema<MagnitudeType['calculate']>().unwrap(),
});

export const executionOptionsSchema: z.ZodType<ExecutionType> = z.strictObject({
  ...typeFields,
  execute: worldFunctionSchema<ExecutionType['execute']>().unwrap(),
});

export const attributeHookOptionsSchema: z.ZodType<AttributeHookType> = z.strictObject({
  ...typeFields,
  beforeBaseChange: worldFunctionSchema<AttributeHooks<Fields>['beforeBaseChange']>(),
  afterChange: worldFunctionSchema<AttributeHooks<Fields>['afterChange']>(),
});

type Component = EffectComponentOptions<Fields>;

export const effectComponentOptionsSchema: z.ZodType<EffectComponentType> = z
  .strictObject({
    ...typeFields,
    canApply: worldFunctionSchema<Component['canApply']>(),
    onApplied: worldFunctionSchema<Component['onApplied']>(),
    onRemoved: worldFunctionSchema<Component['onRemoved']>(),
  })
  .transform(({ canApply, onApplied, onRemoved, ...type }): EffectComponentType => ({
    ...type,
    veto(params, evaluation) {
      const verdict = canApply
        ? canApply(params, calculationContext(evaluation, evaluation.layers.kernel.scripts.reader))
        : true;
      return verdict === true
        ? undefined
        : { reason: 'Custom', why: typeof verdict === 'string' ? verdict : `${type.name} does not allow it` };
    },
    onApplied: (params, site) =>
      onApplied && enqueueFor(site, type.name, (context) => onApplied(params, context)),
    onRemoved: (params, site, expired) =>
      onRemoved && enqueueFor(site, type.name, (context) => onRemoved(params, { ...context, expired })),
  }));

/** Code may run any command, so it waits until the effect is no longer being applied or removed. */
function enqueueFor(
  { layers, owner, spec, active }: EffectSite,
  label: string,
  call: (context: EffectContext) => void,
): void {
  const { work, scripts } = layers.kernel;
  work.enqueue(label, () => {
    if (!layers.actors.isAlive(owner)) return;
    runScript(() =>
      call({
        ...calculationContext(new Evaluation(layers, spec, owner), scripts.writer),
        effect: spec.effect,
        handle: active?.id ?? null,
      }),
    );
  });
}

export const abilityStepOptionsSchema: z.ZodType<StepType> = z
  .strictObject({ ...typeFields, run: worldFunctionSchema<AbilityStepOptions<Fields>['run']>().unwrap() })
  .transform(({ run: script, ...type }): StepType => ({
    ...type,
    run(params, run) {
      let outcome: StepOutcome = undefined;
      runScript(() => {
        const result = script(params, stepContextOf(run));
        if (result === 'end') outcome = { go: 'end' };
        else if (result === 'cancel')
          outcome = { go: 'cancel', reason: `The step ${type.name} cancelled it.` };
        else if (result && result.waitSeconds > 0) outcome = { go: 'wait', seconds: result.waitSeconds };
      });
      return outcome;
    },
  }));

function stepContextOf(run: Run): StepContext {
  const { kernel, actors } = run.layers;
  const context = calculationContext(run.evaluationFor(), kernel.scripts.writer);
  // V8 is very slow to add fields to a spread.
  return Object.assign(context, {
    ability: run.activation.ability,
    avatar: run.avatar.id,
    targets: run.addressees('Targets').map(({ actor }) => actor.id),
    location: run.activation.location ? { ...run.activation.location } : undefined,
    eventInstigator: follow(actors, run.activation.eventInstigator)?.id,
    vars: { ...run.activation.variables },
    setVar(name: string, value: number) {
      if (!Number.isFinite(value)) throw new TypeError(`vars.${name} must be a finite number.`);
      run.setVariable(name, value + 0);
    },
    setTargets: (ids: readonly string[]) =>
      run.setTargets(ids.map((id) => ({ actor: valueOf(actors.require(id)) }))),
  });
}
