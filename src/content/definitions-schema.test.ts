import { expect, it } from 'vitest';
import { definitionsJsonSchema } from './definitions-schema.js';

it('describes each section, and points typed entries at the stock types and their fields', () => {
  const schema = JSON.parse(JSON.stringify(definitionsJsonSchema()));
  expect(schema.properties.tagTables.description).toMatch(/TagName/);
  expect(schema.properties.actions.anyOf[0].items).toEqual({ $ref: '#/definitions/actions' });
  const external = schema.definitions.actions.allOf.find((rule: { if: object }) =>
    JSON.stringify(rule.if).includes('"External"'),
  );
  expect(external.then).toMatchObject({ required: ['class'], properties: { type: { const: 'External' } } });
});
