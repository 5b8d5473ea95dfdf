import { describe, expect, it } from 'vitest';
import { exampleOf } from './route.js';
import { ROUTE_GROUPS } from './routes.js';
import { socketMessages } from './streams.js';

const routes = Object.values(ROUTE_GROUPS).flatMap((group) => Object.entries(group));

describe('the documented examples', () => {
  it.each(routes)('of %s fit their schemas', (_, { body, reply, params, path }) => {
    const fields = Object.entries(params?.shape ?? {});
    for (const schema of [body, reply, ...fields.map(([, field]) => field)].filter(Boolean))
      expect(schema.safeParse(exampleOf(schema)).error).toBeUndefined();
    expect(fields.map(([name]) => `{${name}}`)).toEqual(path.match(/{\w+}/g) ?? []);
  });

  it.each(Object.entries(socketMessages))('of the message %s fit its schema', (_, { payload }) => {
    expect(payload.safeParse(exampleOf(payload)).error).toBeUndefined();
  });
});
