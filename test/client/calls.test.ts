import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ConnectionError, createApi, isProblem } from '../../src/client/index.js';
import { PROBLEMS, toProblem, type ProblemCode } from '../../src/protocol/problems.js';
import type { Json } from '../support/client.js';
import { sdkFor } from '../support/sdk.js';
import { sharedServer, until } from '../support/server.js';

describe('calls to a server', () => {
  const server = sharedServer({ key: 'secret' });
  const connect = () => sdkFor(server, { key: () => 'secret' });

  it('deal their fields out to the path, the query and the body', async () => {
    const client = connect();
    const { url } = await client.getFeature({ name: 'Winter' });

    expect((await client.activate({ name: url, dryRun: true })).plan).toHaveLength(2);
    expect(await client.activate({ name: url, reason: 'a & b', wait: 20 })).toMatchObject({
      state: 'Active',
    });
    const { events } = await client.readEvents({ types: ['change.stored', 'policy.*'], after: undefined });
    expect(events).toMatchObject([{ data: { reason: 'a & b' } }]);
    expect(await client.getMetrics()).toContain('# TYPE');
    expect(await client.deletePauser({ name: 'Shop', tag: 'none' }).catch((error) => error.status)).toBe(404);
  });

  it('follow pages', async () => {
    const { items } = await server.read('/v1/features');

    expect(await connect().all('listFeatures', { limit: 2 })).toEqual(items);
    expect(items.length).toBeGreaterThan(4);
  });

  it('carry ETags, and throw the whole problem', async () => {
    const client = connect();
    const { etag } = await client.request('getFeature', { name: 'Shop' });
    await client.load({ name: 'Shop' }, { ifMatch: etag });

    const error = await client.activate({ name: 'Shop' }, { ifMatch: etag }).catch((thrown) => thrown);

    expect(isProblem(error, 'precondition_failed')).toBe(true);
    await expect(client.createWorld({ colour: 1 } as Json)).rejects.toMatchObject({
      status: 400,
      problem: { errors: [{ path: 'colour' }] },
    });
  });

  it.each(['..', '.', '', undefined])(
    'refuse the path part %j, which would name another route',
    async (actor) => {
      await expect(connect().destroyActor({ world: 'w', actor } as Json)).rejects.toThrow(
        '"actor" goes in the path',
      );
    },
  );
});

describe('retries', () => {
  type Script = (response: ServerResponse) => unknown;
  const json = { 'content-type': 'application/json' };
  const fine: Script = (response) => response.writeHead(200, json).end('{"id":"w"}');
  const cut: Script = (response) => response.destroy();
  const silent: Script = () => undefined;
  const status =
    (code: number, headers = {}): Script =>
    (response) =>
      response.writeHead(code, headers).end('<p>No</p>');

  /** A stand-in for what a gateway in front of a server may do. The last script repeats. */
  async function gateway(...scripts: Script[]) {
    const seen: { headers: IncomingHttpHeaders; at: number }[] = [];
    const http = createServer(({ headers }, response) => {
      (scripts[seen.length] ?? scripts.at(-1))(response);
      seen.push({ headers, at: Date.now() });
    });
    await once(http.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => http.close().closeAllConnections());
    const url = `http://127.0.0.1:${(http.address() as Json).port}`;
    return { seen, api: createApi({ url, retry: { attempts: 5, firstDelayMs: 1 } }) };
  }

  it('keep one idempotency key through cuts, silence and busy gateways', async () => {
    const { api, seen } = await gateway(cut, silent, status(502), status(429, { 'retry-after': '1' }), fine);

    expect(await api.createWorld({}, { timeoutMs: 1000 })).toEqual({ id: 'w' });
    await api.createWorld();

    const keys = seen.map(({ headers }) => headers['idempotency-key']);
    expect(keys.map((key) => key === keys[0])).toEqual([true, true, true, true, true, false]);
    expect(seen[4].at - seen[3].at).toBeGreaterThanOrEqual(990);
  });

  it('stop at their bound, and give the key to go on with', async () => {
    const { api, seen } = await gateway(cut);

    const error = await api.createWorld().catch((thrown) => thrown);

    expect(error).toBeInstanceOf(ConnectionError);
    expect(seen.map(({ headers }) => headers['idempotency-key'])).toEqual(
      Array(5).fill(error.idempotencyKey),
    );
  });

  const refuse =
    (code: ProblemCode): Script =>
    (response) =>
      response.writeHead(PROBLEMS[code].status, json).end(JSON.stringify(toProblem({ code, detail: code })));

  it.each([
    ['owner_unreachable', refuse('owner_unreachable'), { code: 'owner_unreachable' }],
    ['storage_unavailable', refuse('storage_unavailable'), { code: 'storage_unavailable' }],
    ["a gateway's timeout", status(504), { status: 504 }],
    ['a cut', cut, { name: 'ConnectionError' }],
    ['nothing but refusals', refuse('rate_limited'), { code: 'not_ready' }],
  ])('say that a write did nothing only if no attempt can have: %s', async (_, first, expected) => {
    const { api, seen } = await gateway(first, refuse('rate_limited'), refuse('not_ready'));

    const error = await api.createWorld().catch((thrown) => thrown);

    expect(error).toMatchObject(expected);
    expect(seen.map(({ headers }) => headers['idempotency-key'])).toEqual(
      Array(5).fill(error.idempotencyKey),
    );
  });

  it.each([
    ['a bug', status(500)],
    ['a redirect', status(301, { location: '/elsewhere' })],
    ['a login page', status(200, { 'content-type': 'text/html' })],
    ['broken JSON', status(200, json)],
    ['a pause of an hour', status(503, { 'retry-after': '3600' })],
  ])('are not made for %s', async (_, script) => {
    const { api, seen } = await gateway(script);

    await expect(api.createWorld()).rejects.toMatchObject({ code: 'unexpected_reply' });
    expect(seen).toHaveLength(1);
  });

  it.each([
    ['an answer', silent],
    ['its next turn', status(503, { 'retry-after': '50' })],
  ])('end when the signal aborts a call that waits for %s', async (_, script) => {
    const { api, seen } = await gateway(script);
    const stop = new AbortController();
    const call = api.getPolicy({}, { signal: stop.signal });
    await until(() => seen.length > 0);

    stop.abort('enough');

    await expect(call).rejects.toBe('enough');
  });
});
