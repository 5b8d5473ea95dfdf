import * as z from 'zod';
import { CURVES } from '../curves/curve-tables.js';
import { curveOf } from '../curves/curve.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { formulaOf, formulaSchema } from '../formulas/formula.js';
import { reference } from '../kernel/markers.js';
import { caselessEnum } from '../kernel/schemas.js';
import { bindEntry } from '../kernel/world-content.js';
import { TAGS } from '../tags/tag-name.js';
import { calculationContext, customSchema, MAGNITUDES, type MagnitudeType } from './calculations.js';
import type { Evaluation } from './evaluation.js';

const attributeMagnitudeSchema = z.strictObject({
  attribute: reference(ATTRIBUTES),
  from: caselessEnum(['Source', 'Target']).default('Source'),
  snapshot: z.boolean().default(false).describe('False keeps a lasting modifier in step with the attribute.'),
  read: caselessEnum(['Current', 'Base', 'Bonus']).default('Current'),
  curve: reference(CURVES).optional().describe('Maps the value before the rest.'),
  coefficient: z.number().default(1),
  preAdd: z.number().default(0),
  postAdd: z.number().default(0),
});

/** A yes or no: anything but 0 is a yes. */
export const conditionSchema = z.union([
  z.strictObject({ formula: formulaSchema }),
  customSchema(MAGNITUDES),
]);

export const magnitudeSchema = z.union([
  z.number(),
  attributeMagnitudeSchema,
  z.strictObject({ setByCaller: reference(TAGS), default: z.number().optional() }),
  ...conditionSchema.options,
  z
    .strictObject({
      value: z.number().default(1),
      curve: reference(CURVES).optional().describe("Read at the effect's level."),
    })
    // It needs no field, so Zod would take it for the one meant, and hide what is wrong in any other kind.
    .check(({ issues }) => issues.forEach((issue) => Object.assign(issue, { continue: false }))),
]);

export type Magnitude = z.output<typeof magnitudeSchema>;
export type AttributeMagnitude = z.output<typeof attributeMagnitudeSchema>;

export function evaluate(magnitude: Magnitude, evaluation: Evaluation): number {
  if (typeof magnitude === 'number') return magnitude;
  const { content, scripts } = evaluation.layers.kernel;
  if ('formula' in magnitude) return formulaOf(content, magnitude.formula)(evaluation);
  if ('setByCaller' in magnitude) return evaluation.setByCaller(magnitude.setByCaller, magnitude.default);
  if ('custom' in magnitude) {
    const { type, params } = bindEntry<MagnitudeType>(content, MAGNITUDES, magnitude.custom);
    return Number(type.calculate(params, calculationContext(evaluation, scripts.reader)));
  }
  const curve = magnitude.curve === undefined ? undefined : curveOf(content, magnitude.curve);
  if (!('attribute' in magnitude)) return magnitude.value * (curve?.(evaluation.level) ?? 1);

  const { base, current } = evaluation.valuesOf(
    magnitude.from === 'Source' ? 'source' : 'target',
    magnitude.attribute,
  );
  const value = magnitude.read === 'Current' ? current : magnitude.read === 'Base' ? base : current - base;
  return magnitude.coefficient * (magnitude.preAdd + (curve?.(value) ?? value)) + magnitude.postAdd;
}

/** The attribute magnitude that a lasting modifier follows, if it follows one. */
export function followedBy(magnitude: Magnitude | undefined): AttributeMagnitude | undefined {
  return typeof magnitude === 'object' && 'attribute' in magnitude && !magnitude.snapshot
    ? magnitude
    : undefined;
}

/** Whether each tick of a periodic effect works it out again, instead of using what was captured. */
export function isVariable(magnitude: Magnitude | undefined): magnitude is Magnitude {
  return (
    typeof magnitude === 'object' &&
    ('formula' in magnitude || 'custom' in magnitude || followedBy(magnitude) !== undefined)
  );
}
