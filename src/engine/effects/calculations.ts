/** A project's own arithmetic: magnitudes and executions. */
import * as z from 'zod';
import type { Operation } from '../attributes/operations.js';
import { curveOf } from '../curves/curve.js';
import { CURVES } from '../curves/curve-tables.js';
import { ATTRIBUTES, type Party } from '../formulas/formula-scope.js';
import { markEntry, type TypedEntry } from '../kernel/markers.js';
import { copyOf } from '../kernel/plain-data.js';
import { valueOf } from '../kernel/result.js';
import { namedRecord, nameSchema } from '../kernel/schemas.js';
import type { WorldReader } from '../kernel/script-world.js';
import type { EntryType } from '../kernel/type-registry.js';
import { useTag } from '../tags/use-tags.js';
import type { EffectSpec } from './effect-spec.js';
import type { Evaluation } from './evaluation.js';

export const MAGNITUDES = 'magnitudes';
export const EXECUTIONS = 'executions';

type Params = Readonly<Record<string, unknown>>;

export interface PartyReader {
  /** Undefined for a source that has gone. */
  readonly id: string | undefined;
  readonly attribute: (name: string) => number;
  readonly base: (name: string) => number;
  readonly hasTag: (tag: string) => boolean;
}

export interface CalculationContext<World extends WorldReader = WorldReader> {
  readonly world: World;
  readonly level: number;
  readonly stacks: number;
  readonly source: PartyReader;
  readonly target: PartyReader;
  readonly context: NonNullable<EffectSpec['context']>;
  readonly setByCaller: (tag: string, fallback?: number) => number;
  readonly curve: (name: string, x: number) => number;
  readonly random: () => number;
}

export interface MagnitudeType<Fields = Params> extends EntryType<Fields> {
  /** As a condition, anything but 0 or false is a yes. */
  readonly calculate: (params: Fields, context: CalculationContext) => number | boolean;
}

export interface ExecutionOutput {
  readonly attribute: string;
  readonly op?: Operation;
  readonly magnitude: number;
}

export interface ExecutionType<Fields = Params> extends EntryType<Fields> {
  readonly execute: (params: Fields, context: CalculationContext) => readonly ExecutionOutput[];
}

export const customFields = {
  custom: nameSchema.describe("A type that the project's code adds."),
  params: namedRecord(z.unknown()).optional().describe('Checked by that type.'),
};

/** `{ custom, params }` links to `{ custom: { type, …params } }`. */
export function customSchema(kind: string): z.ZodType<{ custom: TypedEntry }> {
  return z
    .strictObject(customFields)
    .transform(({ custom, params = {} }) => ({ custom: markEntry(kind, custom, params) }));
}

/** A name that is not declared throws, as a misspelt one in a formula is an error. */
export function calculationContext<World extends WorldReader>(
  evaluation: Evaluation,
  world: World,
): CalculationContext<World> {
  const { kernel } = evaluation.layers;
  const declared = (section: string, name: string): string => valueOf(kernel.definitions.find(section, name));
  const readerOf = (party: Party): PartyReader => ({
    id: (party === 'source' ? evaluation.source : evaluation.target)?.id,
    attribute: (name) => evaluation.attribute(party, declared(ATTRIBUTES, name)),
    base: (name) => evaluation.valuesOf(party, declared(ATTRIBUTES, name)).base,
    hasTag: (tag) => evaluation.hasTag(party, valueOf(useTag(kernel, tag))),
  });
  return {
    world,
    level: evaluation.level,
    stacks: evaluation.stacks,
    source: readerOf('source'),
    target: readerOf('target'),
    context: copyOf(evaluation.spec.context ?? {}),
    setByCaller: (tag, fallback) => evaluation.setByCaller(valueOf(useTag(kernel, tag)), fallback),
    curve: (name, x) => curveOf(kernel.content, declared(CURVES, name))(x),
    random: () => evaluation.random(),
  };
}
