import { OFREPProvider } from '@openfeature/ofrep-provider';
import { OpenFeature } from '@openfeature/server-sdk';
import { describe, expect, it, onTestFinished } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { report } from '../support/fleet.js';
import { plugins } from '../support/probe.js';
import { sharedServer } from '../support/server.js';

const server = sharedServer({ key: 'root-secret', files: plugins({ Winter: {}, Gradual: {}, Bulk: {} }) });
const FLAGS = '/ofrep/v1/evaluate/flags';

async function stockClient() {
  const headers = [['Authorization', `Bearer ${server.key}`]];
  await OpenFeature.setProviderAndWait(new OFREPProvider({ baseUrl: server.url, headers }));
  onTestFinished(() => OpenFeature.clearProviders());
  return OpenFeature.getClient();
}

describe('a stock OpenFeature client', () => {
  it('gets the value, the state and the reason', async () => {
    const client = await stockClient();
    const ask = (context) => client.getBooleanDetails('winter', true, context);
    expect(await ask({})).toMatchObject({ value: false, variant: 'Installed', reason: 'STATIC' });

    await server.post('/v1/features/Winter/activate', {
      scope: { labels: { build: ['42'], beta: ['true'] } },
    });
    expect(await ask({ build: 42, beta: true, extra: { a: 1 } })).toMatchObject({
      value: true,
      reason: 'TARGETING_MATCH',
    });
    expect(await ask({ build: 41, beta: true })).toMatchObject({ value: false, variant: 'Loaded' });
    await server.put('/v1/features/Winter/kill-switch', { reason: 'crashes' });
    expect(await ask({ build: 42, beta: true })).toMatchObject({ value: false, reason: 'DISABLED' });
  });

  it('falls back to its default for a feature that does not exist', async () => {
    const details = await (await stockClient()).getBooleanDetails('Wintr', true);
    expect(details).toMatchObject({
      value: true,
      errorCode: 'FLAG_NOT_FOUND',
      errorMessage: expect.stringContaining('"Winter"'),
    });
  });

  it('is in a percentage exactly when the agent and the world of that id are', async () => {
    const client = await stockClient();
    await server.post('/v1/features/Gradual/activate', { scope: { percent: 50 } });
    const seen = new Set();
    for (const id of Array.from({ length: 12 }, (_, index) => `eu-${index}`)) {
      const isOn = await client.getBooleanValue('Gradual', false, { targetingKey: id });
      const world = await server.post('/v1/worlds', { id, clock: 'Manual', durable: false });
      expect([
        (await report(server, id)).desired.Gradual === 'Active',
        world.body.activeFeatures.includes('Gradual'),
      ]).toEqual([isOn, isOn]);
      seen.add(isOn);
    }
    expect(seen.size).toBe(2);
    expect(await client.getBooleanValue('Gradual', true)).toBe(false);
  });
});

describe('OFREP', () => {
  it('answers 304 until the evaluated body differs', async () => {
    const { etag } = (await server.post(FLAGS)).headers;
    expect(await server.post(FLAGS, {}, { 'if-none-match': `W/${etag}` })).toMatchObject({
      status: 304,
      text: '',
      headers: { etag },
    });
    await server.post('/v1/features/Bulk/activate');
    expect((await server.post(FLAGS, {}, { 'if-none-match': etag })).body.flags).toContainEqual({
      key: 'Bulk',
      value: true,
      variant: 'Active',
      reason: 'STATIC',
    });
  });

  it('words bad input in its own shape, and access as every route does', async () => {
    expect(await server.post(`${FLAGS}/Winter`, '{')).toMatchObject({
      status: 400,
      body: { key: 'Winter', errorCode: 'PARSE_ERROR' },
    });
    for (const context of ['eu', [], { targetingKey: 7 }])
      expect(await server.post(FLAGS, { context })).toMatchObject({
        status: 400,
        body: { errorCode: 'INVALID_CONTEXT' },
      });
    expectProblem(await server.as(undefined).post(FLAGS), 'unauthenticated');
  });
});
