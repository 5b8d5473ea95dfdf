import * as z from 'zod';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { errorOf, quote, warningOf, type Finding } from '../kernel/findings.js';
import { reference, tableFile, typedEntry } from '../kernel/markers.js';
import { NameMap } from '../kernel/name-map.js';
import { didYouMean, foldName } from '../kernel/names.js';
import { namedRecord } from '../kernel/schemas.js';
import { bindEntry, type BoundEntry, type WorldContent } from '../kernel/world-content.js';
import { TAGS } from '../tags/tag-name.js';
import { ATTRIBUTE_HOOKS, type AttributeHookType } from './attribute-hook.js';
import { attributeTableFormat, findInitialValues } from './attribute-table.js';

export const ATTRIBUTE_SETS = 'attributeSets';

const boundSchema = z.union([z.number(), reference(ATTRIBUTES)]).optional();
const attributeListSchema = z.array(reference(ATTRIBUTES)).min(1);

const attributeSchema = z.strictObject({
  initial: z.number().optional().describe('0 by default.'),
  min: boundSchema.describe(
    "A number, or another attribute's current value. It holds for base and current alike.",
  ),
  max: boundSchema,
  onMin: reference(TAGS).optional().describe('A gameplay event, sent once on each fall to the minimum.'),
  meta: z
    .union([
      z.strictObject({ subtractFrom: attributeListSchema }),
      z.strictObject({ addTo: attributeListSchema }),
    ])
    .optional()
    .describe('What is put into it is spent over these attributes in order, and it returns to 0.'),
  hooks: z.array(typedEntry(ATTRIBUTE_HOOKS)).prefault([]).describe("Code of the project's own."),
});

const attributeSetSchema = z.strictObject({
  attributes: namedRecord(z.preprocess((given) => given ?? {}, attributeSchema)).prefault({}),
  initialValues: tableFile(attributeTableFormat)
    .optional()
    .describe("Unreal's table with BaseValue, MinValue and MaxValue."),
});

export type AttributeSetDefinition = z.output<typeof attributeSetSchema>;

export const attributeSetsSection: DefinitionSection<AttributeSetDefinition> = {
  name: ATTRIBUTE_SETS,
  description: 'Attributes that come and go together.',
  shape: 'map',
  schema: attributeSetSchema,
  declares: ({ attributes }) => Object.keys(attributes).map((name) => ({ section: ATTRIBUTES, name })),
  check: (set, { name }) => [...checkAttributes(set, name), ...checkTable(set, name)],
};

function checkAttributes({ attributes, initialValues = [] }: AttributeSetDefinition, set: string): Finding[] {
  const seen = new NameMap<true>();
  return Object.entries(attributes).flatMap(([name, { min, max, onMin, meta }]) => {
    const isItself = (other: unknown): boolean =>
      typeof other === 'string' && foldName(other) === foldName(name);
    const problems = [
      seen.has(name) &&
        errorOf('duplicate_name', `${quote(name)} is given twice. Names match in any letter case.`),
      typeof min === 'number' &&
        typeof max === 'number' &&
        min > max &&
        errorOf('invalid_value', 'Its min is above its max.'),
      [min, max, ...Object.values<string[]>(meta ?? {}).flat()].some(isItself) &&
        errorOf('invalid_value', 'An attribute cannot bound or feed itself.'),
      onMin !== undefined &&
        (min ?? findInitialValues(initialValues, set, name)?.min) === undefined &&
        warningOf('unreachable', 'With no min, onMin is never sent.'),
    ];
    seen.set(name, true);
    return problems.flatMap((problem) => (problem ? [{ ...problem, path: ['attributes', name] }] : []));
  });
}

function checkTable({ attributes, initialValues = [] }: AttributeSetDefinition, set: string): Finding[] {
  const names = Object.keys(attributes);
  const used = new Set(names.map((name) => findInitialValues(initialValues, set, name)));
  return initialValues
    .filter(
      (values) =>
        !used.has(values) &&
        (!values.row.includes('.') || foldName(values.row).startsWith(foldName(`${set}.`))),
    )
    .map(({ row }) => ({
      ...warningOf(
        'unknown_reference',
        `The row ${quote(row)} names no attribute of this set.${didYouMean(row.slice(row.indexOf('.') + 1), names)}`,
      ),
      path: ['initialValues'],
    }));
}

export interface AttributeRule extends Pick<
  z.output<typeof attributeSchema>,
  'min' | 'max' | 'onMin' | 'meta'
> {
  readonly initial: number;
  readonly hooks: readonly BoundEntry<AttributeHookType>[];
}

export interface AttributeSet {
  readonly rules: ReadonlyMap<string, AttributeRule>;
  /** For each attribute that is a bound, the attributes of this set that it bounds. */
  readonly bounded: ReadonlyMap<string, readonly string[]>;
}

/** A set whose definition is gone has no rules. */
export function attributeSetOf(content: WorldContent, name: string): AttributeSet {
  return content.derive(resolve, name);
}

function resolve(content: WorldContent, set: string): AttributeSet {
  const definition = content.catalog.find(ATTRIBUTE_SETS, set)?.definition as
    AttributeSetDefinition | undefined;
  const rules = new Map<string, AttributeRule>();
  const bounded = new Map<string, string[]>();
  for (const [written, own] of Object.entries(definition?.attributes ?? {})) {
    const name = content.declaredName(ATTRIBUTES, written) ?? written;
    const table = findInitialValues(definition?.initialValues ?? [], set, written);
    // A table has only numbers, so it does not replace a bound that follows another attribute.
    const [min, max] = (['min', 'max'] as const).map((end) =>
      typeof own[end] === 'string' ? own[end] : (table?.[end] ?? own[end]),
    );
    const hooks = own.hooks.map((hook) => bindEntry<AttributeHookType>(content, ATTRIBUTE_HOOKS, hook));
    rules.set(name, {
      initial: table?.initial ?? own.initial ?? 0,
      min,
      max,
      onMin: own.onMin,
      meta: own.meta,
      hooks,
    });
    for (const bound of [min, max])
      if (typeof bound === 'string') bounded.set(bound, [...(bounded.get(bound) ?? []), name]);
  }
  return { rules, bounded };
}
