import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { bundleRoutes } from '../../src/protocol/bundles.js';
import { CONTROL_EVENTS } from '../../src/protocol/control-events.js';
import { fleetRoutes } from '../../src/protocol/fleet.js';
import { exampleOf, successStatus } from '../../src/protocol/route.js';
import { ROUTE_GROUPS } from '../../src/protocol/routes.js';
import { socketMessages, socketPushes } from '../../src/protocol/streams.js';
import { addBundle, BundleHost } from '../support/bundles.js';
import { expectProblem } from '../support/expectations.js';
import { LIVE_EVENTS, LIVE_ROUTES } from '../support/fleet.js';
import { plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';

const server = sharedServer({
  key: 'root-secret',
  files: {
    ...probeCode(),
    ...plugins({ Winter: { activates: ['Weather'] }, Weather: { at: 'Registered', probes: 1 } }),
  },
});
// OFREP words its errors in its own way, and is tested apart.
const routes = Object.values(ROUTE_GROUPS)
  .flatMap((group) => Object.values(group))
  .filter(({ path }) => !path.startsWith('/ofrep'));
const fill = (path, values) => path.replace(/{(\w+)}/g, (_, name) => values[name] ?? 'x');

describe('the documented API', () => {
  it('takes the example of each route, and answers in exactly the shape that it promises', async () => {
    await server.post('/v1/features/Winter/load');
    const { id } = (await server.post('/v1/keys', { name: 'spare', role: 'viewer' })).body;
    // The routes of worlds and of live operations need an order, and have tours of their own.
    for (const route of routes.filter(
      (each) => !LIVE_ROUTES.includes(each) && !/\/uninstall$|^\/v1\/worlds/.test(each.path),
    )) {
      const isForBundle = Object.values(bundleRoutes).includes(route);
      // No bundle is raised, so its origin is never called.
      if (isForBundle) await server.put('/v1/policy', { bundleOrigins: ['https://cdn.example.com'] });
      const values = {
        name: isForBundle ? 'Spring' : 'Winter',
        tag: 't',
        section: 'actions',
        id: route.path.includes('keys') ? id : 1,
      };
      const reply = await server.request(
        route.method,
        fill(route.path, values),
        route.body && exampleOf(route.body),
      );
      expect([route.path, reply.status]).toEqual([route.path, successStatus(route)]);
      expect(route.reply?.parse(reply.body)).toEqual(reply.body);
    }
    await server.put('/v1/policy', {});
  });

  it('sends every type of event, each in exactly the shape that it promises', async () => {
    const socket = await server.connect();
    const { ok, ...start } = await socket.ask('subscribe', exampleOf(socketMessages.subscribe.payload));
    expect([ok, socketMessages.subscribe.reply.parse(start)]).toEqual([true, start]);
    new Probe(server).fail('Weather.1 onDeactivating');
    await server.post('/v1/features/Winter/activate');
    await server.put('/v1/features/Winter/pausers/t', { timeoutSeconds: 0 });
    await server.post('/v1/features/Winter/terminate');
    await server.post('/v1/project/rescan');
    await addBundle(server, (await BundleHost.trustedBy(server)).offer('Pack'));
    await server.post('/v1/features/Pack/register');
    await server.post('/v1/features/Pack/uninstall');
    await server.delete('/v1/features/Pack');
    await server.put('/v1/policy', {});

    const events = await server.events();
    expect(new Set(events.map(({ type }) => type))).toEqual(
      new Set(Object.keys(CONTROL_EVENTS).filter((type) => !LIVE_EVENTS.includes(type))),
    );
    for (const { type, data } of events) expect(CONTROL_EVENTS[type].parse(data)).toEqual(data);
    await socket.receives(({ data }) => data.to === 'Terminal');
    for (const batch of socket.batches) expect(socketPushes.events.payload.parse(batch)).toEqual(batch);
  });

  it.each(['openapi.json', 'asyncapi.json'])('is served as the committed %s', async (name) => {
    const committed = readFileSync(new URL(`../../openapi/${name}`, import.meta.url), 'utf8');
    expect(await server.read(`/${name}`)).toEqual(JSON.parse(committed));
  });

  it('has a page whose assets all come from the server', async () => {
    const { text } = await server.get('/docs');
    const assets = Array.from(text.matchAll(/(?:src|href)=["']([^"'#]+)/g), ([, asset]) => asset);
    expect(assets.length).toBeGreaterThan(2);
    for (const { origin, pathname } of assets.map((asset) => new URL(asset, `${server.url}/docs`)))
      expect([origin, (await server.get(pathname)).status]).toEqual([server.url, 200]);
  });

  it('is measured by route and never by URL', async () => {
    await server.get('/v1/features/Nonesuch');
    await server.get('/nonesuch');
    const { text } = await server.get('/metrics');
    expect(text).toMatch(/_count{method="GET",route="\/v1\/features\/:name",status="404"} 1\n/);
    expect(text).toMatch(/^gameplane_features{state="Registered"} 1$/m);
    expect(text).toMatch(/^gameplane_control_events_total [1-9]/m);
    expect(text).not.toMatch(/nonesuch/i);
  });
});

describe('bad input', () => {
  const target = '/v1/features/Winter/target-state';

  it('has each wrong field named, with a hint', async () => {
    const { errors } = expectProblem(
      await server.put(target, { targetState: 'Actve', casade: true }),
      'invalid_request',
    );
    expect(errors).toEqual([
      { path: 'targetState', message: expect.stringContaining('Did you mean "Active"') },
      { path: 'casade', message: expect.stringContaining('Did you mean "cascade"') },
    ]);
    expectProblem(await server.post('/v1/features/Winter/load?dryrun=true'), 'invalid_request', '"dryRun"');
  });

  it('is pointed to the route that was meant', async () => {
    expectProblem(await server.get('/v1/feature'), 'not_found', 'Did you mean "/v1/features"');
    expectProblem(await server.get('/v1/features/Winter/activate'), 'not_found', 'takes POST');
  });

  it.each(['application/x-www-form-urlencoded', 'text/plain', 'nonsense', ''])(
    'does not include JSON that is sent as "%s"',
    async (type) => {
      const reply = await server.put(`${target}?dryRun`, '\uFEFF{"targetState":"Active"}', {
        'content-type': type,
      });
      expect(reply.body).toHaveProperty('plan');
    },
  );

  it('gets a problem for a body, whatever the route', async () => {
    const bodies = [
      '{',
      'null',
      '[]',
      '"x"',
      '{"__proto__":{}}',
      '{"timeoutSeconds":1e999}',
      Buffer.from([0xff, 0]),
    ];
    for (const { method, path } of routes.filter((route) => route.method !== 'GET')) {
      const url = fill(path, { name: 'Winter', tag: 't', id: 'x' });
      for (const body of [...bodies, '['.repeat(20_000) + ']'.repeat(20_000)])
        expectProblem(await server.request(method, url, body), 'invalid_request');
    }
  });

  it('gets a problem for a query, whatever the route', async () => {
    const queries = [
      'limit=0',
      'limit=1&limit=2',
      'wait=NaN',
      'wait=Infinity',
      '__proto__=1',
      'page=%00',
      '%',
    ];
    for (const { method, path } of routes.filter(({ role }) => role !== 'anyone')) {
      const url = fill(path, { name: 'Winter', tag: 't', id: 'x', section: 'actions' });
      for (const query of queries)
        expectProblem(await server.request(method, `${url}?${query}`), 'invalid_request');
    }
  });

  it('gets a problem for a path, whatever the route', async () => {
    for (const { method, path, body } of routes.filter(
      (route) => route.params && route !== fleetRoutes.putAgent,
    )) {
      for (const segment of ['%', '%00', '%ED%A0%80', '..%2F..', 'constructor', 'x'.repeat(5000)]) {
        const reply = await server.request(method, path.replace(/{\w+}/g, segment), body && exampleOf(body));
        expectProblem(reply, reply.status === 404 ? 'not_found' : 'invalid_request');
      }
    }
  });

  it('gets a problem for a file of the docs, or for headers that cannot be read', async () => {
    for (const path of ['/docs/nonesuch.js', '/docs/%00', '/docs/..%2F..%2Fpackage.json']) {
      const reply = await server.get(path);
      expectProblem(reply, reply.status === 404 ? 'not_found' : 'invalid_request');
    }
    expectProblem(await server.get('/v1/features', { padding: 'x'.repeat(20_000) }), 'too_large', 'headers');
    expectProblem(await server.get('/v1/features', { 'content-length': 'many' }), 'invalid_request');
    expectProblem(
      await server.put('/v1/policy', {}, { 'idempotency-key': 'x'.repeat(256) }),
      'invalid_request',
    );
  });

  it('is never logged as a bug', async () => {
    // Lines come in order, so once this one is here all the earlier ones are.
    await server.request('PATCH', '/v1/policy');
    await until(() => server.program.stderr.includes('"method":"PATCH"'));
    expect(server.program.stderr).not.toContain('"level":"error"');
  });
});
