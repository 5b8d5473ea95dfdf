import { describe, expect, it } from 'vitest';
import { storedText } from '../support/database.js';
import { expectProblem } from '../support/expectations.js';
import { plugin } from '../support/probe.js';
import { sharedServer, startServer, until } from '../support/server.js';

const files = plugin('Door');

describe('a server with keys', () => {
  const server = sharedServer({ files, key: 'root-secret', args: ['--log-level', 'debug'] });
  const issue = async (role, name = role) => (await server.post('/v1/keys', { name, role })).body;

  it('takes a key in either header, and no wrong one', async () => {
    const nobody = server.as(undefined);
    expect((await nobody.get('/v1/features', { 'x-api-key': 'root-secret' })).status).toBe(200);
    const reply = await server.as('root-secre').get('/v1/features');
    expectProblem(reply, 'unauthenticated');
    expect(reply.headers['www-authenticate']).toBe('Bearer');
  });

  it('shows its docs to anyone, under any host name', async () => {
    for (const path of ['/docs', '/openapi.json', '/asyncapi.json'])
      expect((await server.as(undefined).get(path, { host: 'game.example' })).status).toBe(200);
  });

  it.each([undefined, 'wrong', 7, { length: 1 }])('refuses a handshake with the token %j', async (token) => {
    await expect(server.connect({ auth: { token } })).rejects.toMatchObject({
      data: { status: 401, code: 'unauthenticated' },
    });
  });

  it("names a key's holder in the audit trail", async () => {
    const { key } = await issue('operator', 'night shift');
    await server.as(key).post('/v1/features/Door/load');
    expect((await server.read('/v1/changes')).items[0].by).toBe('night shift');
  });

  it('ends all that a deleted key has open, and nothing else', async () => {
    const { id, key } = await issue('viewer');
    const [viewer, after] = [server.as(key), await server.cursor()];
    const polling = viewer.get(`/v1/events?after=${after}&wait=25`);
    const [socket, source, other] = [await viewer.connect(), await viewer.listen(), await server.connect()];
    expect((await server.delete(`/v1/keys/${id}`)).status).toBe(204);
    await server.put('/v1/policy', {});

    await Promise.all([socket.closed(), source.closed()]);
    expectProblem(await polling, 'unauthenticated');
    expectProblem(await viewer.get('/v1/features'), 'unauthenticated');
    expect((await other.subscribe()).ok).toBe(true);
  });

  it('shows a secret once, and never in a list, the log, an event or the database', async () => {
    const request = () =>
      server.post('/v1/keys', { name: 'once', role: 'admin' }, { 'idempotency-key': 'k' });
    const { status, body } = await request();
    expect(status).toBe(201);
    expect(expectProblem(await request(), 'already_issued').id).toBe(body.id);
    await server.as(body.key).post(`/v1/features/Door/activate`);
    await server.as(body.key).get(`/v1/features?key=${body.key}`);
    await server.delete(`/v1/keys/${body.key}`);
    await until(() => /"route":"\/v1\/keys\/:id","status":404[^\n]*\n$/.test(server.program.stderr));

    const everything = [
      server.program.stdout + server.program.stderr,
      ...(await Promise.all(['/v1/keys', '/v1/events', '/metrics'].map((path) => server.get(path)))).map(
        ({ text }) => text,
      ),
      await storedText(server.db),
    ].join();
    expect([everything.includes(body.key), everything.includes('root-secret')]).toEqual([false, false]);
  });

  it('keeps idempotency keys apart for each credential', async () => {
    const [first, second] = [await issue('operator'), await issue('operator')];
    const headers = { 'idempotency-key': 'shared' };
    await server.as(first.key).post('/v1/features/Door/activate', {}, headers);
    const reply = await server.as(second.key).post('/v1/features/Door/unload', {}, headers);
    expect(reply.body.state).toBe('Installed');
  });
});

describe('an open server', () => {
  const admitted = 'https://tools.example';
  const server = sharedServer({ files, args: ['--cors-origin', admitted, '--max-requests-per-second', '1'] });
  const upgrade = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': Buffer.alloc(16).toString('base64'),
  };

  it.each([
    { host: 'game.example' },
    { host: 'localhost.game.example' },
    { origin: 'https://game.example' },
    { origin: 'http://localhost:1' },
    { origin: 'null' },
  ])('answers 403 to %j, on a socket too', async (headers) => {
    expectProblem(await server.post('/v1/features/Door/activate', {}, headers), 'forbidden');
    expect((await server.get('/socket.io/?EIO=4&transport=polling', headers)).status).toBe(403);
    const path = '/socket.io/?EIO=4&transport=websocket';
    expectProblem(await server.get(path, { ...upgrade, ...headers }), 'forbidden');
  });

  it('answers its own pages and an admitted origin, at any rate', async () => {
    for (const headers of [{ origin: server.url }, { host: 'localhost' }, { host: '[::1]:80' }])
      expect((await server.get('/v1/features', headers)).status).toBe(200);
    const asking = { origin: admitted, 'access-control-request-method': 'PUT' };
    const preflight = await server.request('OPTIONS', '/v1/policy', undefined, asking);
    expect(preflight.headers['access-control-allow-origin']).toBe(admitted);
    const source = await server.listen('/v1/events', { origin: admitted });
    expect(source.response.headers['access-control-allow-origin']).toBe(admitted);
    expect((await (await server.connect({ extraHeaders: { origin: admitted } })).subscribe()).ok).toBe(true);
  });

  it('is open again once its last key is deleted', async () => {
    const { id, key } = (await server.post('/v1/keys', { name: 'brief', role: 'admin' })).body;
    const foreign = { origin: 'https://game.example' };
    const path = '/socket.io/?EIO=4&transport=polling';
    const { sid } = JSON.parse((await server.get(path, foreign)).text.slice(1));
    await server.as(key).delete(`/v1/keys/${id}`);
    expect((await server.get('/v1/events')).status).toBe(200);

    // A page that got its transport while keys were needed must not slip in now. `40` asks to connect.
    await server.post(`${path}&sid=${sid}`, '40', { ...foreign, 'content-type': 'text/plain' });
    expect((await server.get(`${path}&sid=${sid}`, foreign)).text).toContain('"code":"forbidden"');
  });

  it('closes with its first key, which is held to the rate limit', async () => {
    const socket = await server.connect();
    const { key } = (await server.post('/v1/keys', { name: 'owner', role: 'admin' })).body;
    await socket.closed();
    expectProblem(await server.get('/v1/features'), 'unauthenticated');

    const owner = server.as(key);
    const refused = await until(async () => {
      const reply = await owner.get('/v1/policy');
      return reply.status !== 200 && reply;
    });
    expectProblem(refused, 'rate_limited', '--max-requests-per-second');
    expect(refused.headers['retry-after']).toBe('1');
    const keyed = await owner.connect();
    await until(async () => (await keyed.subscribe()).error?.code === 'rate_limited');
    await until(async () => (await owner.get('/v1/policy')).status === 200);
  });
});

it('makes an admin key, and prints it once, when others can reach the server', async () => {
  const server = await startServer({ files, args: ['--host', '0.0.0.0'] });
  const [key] = /gp_\S+/.exec(server.program.stdout);
  expectProblem(await server.get('/v1/features'), 'unauthenticated');
  await server.restart();
  expect((await server.as(key).read('/v1/keys')).items).toMatchObject([{ role: 'admin' }]);
  expect(server.program.stdout).not.toContain('gp_');
});
