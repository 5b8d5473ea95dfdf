import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { DefinitionCatalog } from './definition-catalog.js';
import type { DefinitionSection } from './definition-section.js';
import { warningOf } from './findings.js';
import { linkDefinitions } from './link-definitions.js';
import { reference, referenceRecord, typedEntry } from './markers.js';
import { NameIndex } from './name-index.js';
import { parseDefinitions } from './parse-definitions.js';
import { formatPath } from './schemas.js';
import { TypeRegistry, type EntryType } from './type-registry.js';

const recipeSchema = z.strictObject({
  base: reference('recipes').optional(),
  parts: referenceRecord('recipes', z.number()).optional(),
  steps: z.array(typedEntry('steps')).optional(),
  yields: z.string().optional(),
  eats: reference('foods').optional(),
});

const recipes: DefinitionSection<z.output<typeof recipeSchema>> = {
  name: 'recipes',
  description: '',
  shape: 'map',
  schema: recipeSchema,
  declares: ({ yields }) => (yields === undefined ? [] : [{ section: 'foods', name: yields }]),
  check({ base }, context) {
    const parent = base === undefined ? undefined : context.find('recipes', base);
    return (parent as { base?: string } | undefined)?.base === context.name
      ? [{ ...warningOf('loop', 'Each is based on the other.'), path: ['base'] }]
      : [];
  },
};

function kitchen() {
  const catalog = new DefinitionCatalog();
  const types = new TypeRegistry<{ steps: EntryType }>();
  types.add(null, {
    steps: [
      { name: 'Add', schema: z.strictObject({ recipe: reference('recipes') }) },
      { name: 'Repeat', schema: z.strictObject({ steps: z.array(typedEntry('steps')) }) },
      { name: 'Stamp', schema: z.object({}).transform(() => ({ at: new Date(0) })) },
      { name: 'Burn', schema: z.object({}).refine(() => JSON.parse('{')) },
    ],
  });
  const add = (owner: string | null, contents: unknown, needs: string[] = []) => {
    const source = { file: `${owner ?? 'base'}.yaml`, value: { recipes: contents }, isFeatureData: false };
    const parsed = parseDefinitions([source], [recipes], owner);
    const { set, findings } = linkDefinitions(parsed.definitions, {
      owner,
      catalog,
      types,
      discovered: new NameIndex(),
      dependsOn: (feature) => needs.includes(feature),
      redirect: (_section, name) => name,
      awaitsCode: () => false,
      isDisallowed: () => false,
      readTable: () => expect.unreachable(),
    });
    const problems = [...parsed.findings, ...findings].map(
      ({ path, message }) => `${formatPath(path)}: ${message}`,
    );
    if (problems.length === 0) catalog.put(set);
    return problems;
  };
  return { catalog, types, add };
}

describe('linking a map section', () => {
  it('turns references, keys and nested typed entries into plain data in the declared spelling', () => {
    const { catalog, add } = kitchen();
    const steps = [{ type: 'repeat', steps: [{ type: 'ADD', recipe: 'dough' }] }];
    expect(add(null, { Pie: { base: 'DOUGH', parts: { dough: 2 }, steps }, Dough: null })).toEqual([]);
    expect(catalog.find('recipes', 'pie')?.definition).toStrictEqual({
      base: 'Dough',
      parts: { Dough: 2 },
      steps: [{ type: 'Repeat', steps: [{ type: 'Add', recipe: 'Dough' }] }],
    });
    expect(structuredClone(catalog.setOf(null))).toStrictEqual(catalog.setOf(null));
  });

  it('reports every problem with its path, and none for a reference to a broken definition', () => {
    const steps = [{ type: 'Ad' }, { type: 'Add', recipe: 'Dough', extra: 1 }];
    expect(
      kitchen().add(null, { Dough: { bsae: 1 }, Pie: { base: 'Dough', parts: { Duogh: 1 }, steps } }),
    ).toEqual([
      'recipes.Dough.bsae: Unknown field "bsae". Did you mean "base"?',
      'recipes.Pie.parts.Duogh: "Duogh" is not among the recipes of base content. Did you mean "Dough"?',
      'recipes.Pie.steps[0].type: "Ad" is not a known type of steps. Did you mean "Add"?',
      'recipes.Pie.steps[1].extra: Unknown field "extra".',
    ]);
  });

  it('lets a feature refer to base content and its dependencies, and names the stranger to depend on', () => {
    const { add } = kitchen();
    add(null, { Dough: {} });
    expect(add('Bakery', { Pie: { base: 'Dough' } })).toEqual([]);
    expect(add('Cafe', { Slice: { base: 'Pie' } }, ['Bakery'])).toEqual([]);
    expect(add('Diner', { Plate: { base: 'Pie' } }).join()).toMatch(
      /belongs to the feature Bakery.*Diner\.uplugin/,
    );
    expect(add(null, { Crumb: { base: 'Pie' } }).join()).toMatch(/Base content cannot refer to a feature/);
  });

  it("holds a feature's types to the same rule, and drops them with their owner", () => {
    const { add, types } = kitchen();
    types.add('Bakery', { steps: [{ name: 'Knead', schema: z.strictObject({}) }] });
    const bread = { Bread: { steps: [{ type: 'Knead' }] } };
    expect(add('Diner', bread).join()).toMatch(/belongs to the feature Bakery/);
    expect(add('Cafe', bread, ['Bakery'])).toEqual([]);
    types.removeOwner('bakery');
    expect(add('Cafe', bread, ['Bakery']).join()).toMatch(/not a known type/);
  });

  it('keeps names unique in any letter case until their owner is removed', () => {
    const { add, catalog } = kitchen();
    expect(add('Bakery', { Pie: {}, PIE: {} }).join()).toMatch(/already defined in Bakery\.yaml/);
    add('Bakery', { Pie: {} });
    expect(add('Diner', { pie: {} }).join()).toMatch(/already defined in Bakery\.yaml/);
    catalog.remove('Bakery');
    expect(add('Diner', { pie: {} })).toEqual([]);
  });

  it('refuses two keys that name one definition', () => {
    expect(kitchen().add(null, { Egg: {}, Pie: { parts: { Egg: 1, egg: 2 } } })).toEqual([
      'recipes.Pie.parts.egg: "Egg" is given twice.',
    ]);
  });

  it('treats __proto__ and constructor as ordinary names', () => {
    const { add, catalog } = kitchen();
    expect(add(null, { Pie: { base: 'constructor' } })).toHaveLength(1);
    const parts = '{"__proto__":1,"constructor":2}';
    expect(add(null, JSON.parse(`{"__proto__":{},"constructor":{"parts":${parts}}}`))).toEqual([]);
    expect(JSON.stringify(catalog.list('recipes').map(({ name, definition }) => [name, definition]))).toBe(
      `[["__proto__",{}],["constructor",{"parts":${parts}}]]`,
    );
  });

  it('knows the names that a later definition declares', () => {
    const { add, catalog } = kitchen();
    expect(add(null, { Lunch: { eats: 'soup' }, Pot: { yields: 'Soup' } })).toEqual([]);
    expect(catalog.find('recipes', 'Lunch')?.definition).toEqual({ eats: 'Soup' });
  });

  it("runs the section's check, which can look at other linked definitions", () => {
    expect(kitchen().add(null, { Hen: { base: 'egg' }, Egg: { base: 'hen' } })).toEqual([
      'recipes.Hen.base: Each is based on the other.',
      'recipes.Egg.base: Each is based on the other.',
    ]);
  });

  it('reports a schema that throws or gives more than plain data', () => {
    expect(kitchen().add(null, { Pie: { steps: [{ type: 'Stamp' }, { type: 'Burn' }] } })).toEqual([
      expect.stringMatching(/steps\[0\]\.at: .*plain data/),
      expect.stringMatching(/steps\[1\]: The schema of "Burn" failed/),
    ]);
  });
});
