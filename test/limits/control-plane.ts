import { expect } from 'vitest';
import { inSeconds, report } from '../support/fleet.js';
import { plugins, Probe, probeCode } from '../support/probe.js';
import { until, type TestServer } from '../support/server.js';
import { detailOf, flood, taken, times, type Group } from './case.js';

const nested = (depth: number) => '{"a":'.repeat(depth) + '1' + '}'.repeat(depth);
const register = (server: TestServer, name: string) => server.post(`/v1/features/${name}/register`);
const failureOf = (name: string) => (server: TestServer) =>
  detailOf(register(server, name), 'transition_failed');
const laughs = times(12, (level) => `a${level + 1}: &a${level + 1} [${times(9, () => `*a${level}`).join()}]`);

const viewer = async (server: TestServer) =>
  server.as((await server.post('/v1/keys', { name: 'k', role: 'viewer' })).body.key);

export const INPUTS: Group = {
  files: {
    ...probeCode(),
    ...plugins({
      Full: { data: '#'.padEnd(5000) },
      Overfull: { data: '#'.padEnd(20_000_000) },
      Aliased: { data: 'tags: [&a A, *a, *a, *a]' },
      Laughing: { data: ['a0: &a0 ha', ...laughs].join('\n') },
      Deep: { data: '['.repeat(4000) },
      Prompt: { probes: 1 },
      Stuck: { probes: 1 },
    }),
  },
  cases: {
    maxBodyBytes: {
      limit: 100_000,
      within: (server, limit) => taken(server.put('/v1/policy', '{}'.padEnd(limit))),
      // The length alone is enough, so none of the body is sent.
      refused: (server) => detailOf(server.put('/v1/policy', '', { 'content-length': '4000000000' })),
    },
    maxJsonDepth: {
      limit: 8,
      within: async (server, limit) =>
        expect(await detailOf(server.put('/v1/policy', nested(limit)), 'invalid_request')).toContain(
          'Unknown field',
        ),
      async refused(server) {
        expect(await failureOf('Deep')(server)).toContain('--max-json-depth');
        return detailOf(server.put('/v1/policy', nested(15_000)), 'invalid_request');
      },
    },
    maxFileBytes: {
      limit: 5000,
      within: (server) => taken(register(server, 'Full')),
      refused: failureOf('Overfull'),
    },
    maxYamlAliases: {
      limit: 3,
      within: (server) => taken(register(server, 'Aliased')),
      refused: failureOf('Laughing'),
    },
    maxRequestsPerSecond: {
      limit: 100,
      async within(server, limit) {
        const client = await viewer(server);
        await taken(...times(limit, () => client.get('/v1/caller')));
      },
      async refused(server) {
        const socket = await (await viewer(server)).connect();
        const replies = await Promise.all(
          times(3000, () => socket.ask('unsubscribe', { stream: 'control' })),
        );
        return replies.find(({ ok }) => !ok).error.detail;
      },
    },
    hookTimeoutSeconds: {
      limit: 2,
      within: (server) => taken(register(server, 'Prompt')),
      refused(server) {
        new Probe(server).block('Stuck.1 onRegistering');
        return failureOf('Stuck')(server);
      },
    },
  },
};

const later = () => ({ at: inSeconds(3600) });
const addKey = (server: TestServer) => server.post('/v1/keys', { name: 'k', role: 'viewer' });
const pause = (server: TestServer, tag: number) => server.put(`/v1/features/F0/pausers/${tag}`);
const schedule = (server: TestServer) =>
  server.post('/v1/schedules', { targets: { F0: 'Active' }, ...later() });
const rollOut = (server: TestServer, index: number) =>
  server.post('/v1/rollouts', { feature: `F${index + 1}`, waves: [{}], ...later() });
const failing = (length: number) => ({
  features: { F0: { state: 'ErrorLoading', error: { code: 'x', message: 'x'.repeat(length) } } },
});
const hasAgent = async (server: TestServer, id: string) =>
  (await server.get(`/v1/agents/${id}`)).status === 200;

async function changesKeptOf(server: TestServer, count: number): Promise<number> {
  for (let index = 0; index < count; index += 1)
    await taken(server.post(`/v1/features/F19/${index % 2 === 0 ? 'load' : 'unload'}`));
  return (await server.read('/v1/changes?feature=F19')).items.length;
}

export const CONTROL_PLANE: Group = {
  files: plugins(Object.fromEntries(times(20, (index) => [`F${index}`, {}]))),
  cases: {
    maxChanges: {
      limit: 6,
      within: async (server, limit) => expect(await changesKeptOf(server, limit)).toBe(limit),
      // Pruning leaves a little slack, so that it need not run at each change.
      shed: async (server, limit) => expect(await changesKeptOf(server, 30)).toBeLessThanOrEqual(limit + 1),
    },
    maxKeys: {
      limit: 3,
      within: (server, limit) => taken(...times(limit, () => addKey(server))),
      refused: (server) => flood(50, () => addKey(server)),
    },
    maxPausers: {
      limit: 3,
      within: (server, limit) => taken(...times(limit, (index) => pause(server, index))),
      refused: (server) => flood(50, (index) => pause(server, index)),
    },
    maxSchedules: {
      limit: 3,
      within: (server, limit) => taken(...times(limit, () => schedule(server))),
      refused: (server) => flood(50, () => schedule(server)),
    },
    maxRollouts: {
      limit: 3,
      within: (server, limit) => taken(...times(limit, (index) => rollOut(server, index))),
      refused: (server, limit) => flood(15, (index) => rollOut(server, limit + index)),
    },
    staleAgentSeconds: {
      limit: 1,
      within: (server) => report(server, 'brief', { ttlSeconds: 0.01 }),
      shed: (server) => until(async () => !(await hasAgent(server, 'brief'))),
    },
    maxAgentBytes: {
      limit: 1500,
      within: (server) => report(server, 'a0', { ...failing(1000), ttlSeconds: 600 }),
      refused: (server) =>
        detailOf(
          server.put('/v1/agents/a0', {
            features: Object.fromEntries(times(20_000, (index) => [`G${index}`, { state: 'Active' }])),
          }),
        ),
    },
    maxAgents: {
      limit: 3,
      within: (server, limit) =>
        Promise.all(times(limit, (index) => report(server, `a${index}`, { ttlSeconds: 600 }))),
      async refused(server, limit) {
        const detail = await flood(200, (index) => server.put(`/v1/agents/b${index}`, {}));
        expect((await server.read('/v1/agents')).items).toHaveLength(limit);
        return detail;
      },
    },
  },
};
