/** The types that a project's code can add, and how each becomes one like the stock ones. */
import * as z from 'zod';
import type { ActionParams, ActionType } from '../actions/action-type.js';
import type { BehaviourHooks, BehaviourParams, BehaviourType } from '../components/behaviour.js';
import type { ActionHookName, ActionHooks } from '../features/hooks.js';
import { succeed } from '../kernel/result.js';
import { jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import type { ScriptWorld } from '../kernel/script-world.js';

export interface TypeOptions<Params> {
  readonly name: string;
  readonly description?: string;
  /** Of the entry's fields, without `type`. Left out, any fields are accepted. */
  readonly schema?: z.ZodType<Params>;
}

export interface ActionOptions<Params> extends TypeOptions<Params>, ActionHooks<Params> {
  /** Runs in each world. What its commands add leaves with the action. What it returns is stored for `undo`. */
  readonly apply?: (params: Params, world: ScriptWorld) => unknown;
  readonly undo?: (params: Params, world: ScriptWorld, state: unknown) => void;
}

export type BehaviourOptions<Params> = TypeOptions<Params> & BehaviourHooks<Params>;

export function functionSchema<Signature>(): z.ZodType<Signature> {
  return z.custom<Signature>((value) => typeof value === 'function', 'Expected a function.');
}

/** World state is plain data, so nothing in a world can wait for a promise. */
export function worldFunctionSchema<Signature>(): z.ZodOptional<z.ZodType<Signature>> {
  return functionSchema<Signature>()
    .refine(
      (value) => Object.prototype.toString.call(value) === '[object Function]',
      'Code that runs in a world cannot be async.',
    )
    .optional();
}

export const typeFields = {
  name: nameSchema,
  description: z.string().optional(),
  schema: z
    .custom<z.ZodType<ActionParams>>(
      (value) => value instanceof z.ZodType,
      'Expected a Zod schema, such as z.strictObject({ … }).',
    )
    .default(() => namedRecord(jsonSchema)),
};

const hookSchema = functionSchema<ActionHooks<ActionParams>['onLoading']>().optional();

export const actionOptionsSchema = z
  .strictObject({
    ...typeFields,
    apply: worldFunctionSchema<ActionOptions<ActionParams>['apply']>(),
    undo: worldFunctionSchema<ActionOptions<ActionParams>['undo']>(),
    ...({
      onRegistering: hookSchema,
      onLoading: hookSchema,
      onActivating: hookSchema,
      onActivated: hookSchema,
      onDeactivating: hookSchema,
      onUnloading: hookSchema,
      onUnregistering: hookSchema,
    } satisfies Record<ActionHookName, unknown>),
  })
  .transform(({ name, description, schema, apply, undo, ...hooks }): ActionType => {
    if (!apply && !undo) return { name, description, schema, hooks };
    const inWorld: ActionType['inWorld'] = {
      parts: (params) => [params],
      apply(params, { kernel }) {
        const state = apply?.(structuredClone(params), kernel.scripts.writer) ?? null;
        if (undo && !jsonSchema.safeParse(state).success)
          throw new TypeError('apply must return data that JSON can hold.');
        return succeed(undo && structuredClone(state));
      },
      ...(undo && {
        undo: (params, { kernel }, state) => undo(structuredClone(params), kernel.scripts.writer, state),
      }),
    };
    return { name, description, schema, hooks, inWorld };
  });

type Behaviour = BehaviourHooks<BehaviourParams>;

export const behaviourOptionsSchema: z.ZodType<BehaviourType> = z.strictObject({
  ...typeFields,
  canChangeInitState: worldFunctionSchema<Behaviour['canChangeInitState']>(),
  handleChangeInitState: worldFunctionSchema<Behaviour['handleChangeInitState']>(),
  onAdded: worldFunctionSchema<Behaviour['onAdded']>(),
});
