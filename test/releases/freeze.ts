// `npm run release:freeze`: uses this build as a customer would, and keeps what it stored for later releases to open.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApi } from '../../src/client/index.js';
import { tempProject } from '../fixtures/temp-project.js';
import { BundleHost } from '../support/bundles.js';
import { startServer } from '../support/server.js';
import type { Client, Json } from '../support/client.js';
import {
  exchange,
  FROZEN,
  migrationHashes,
  ROOT,
  type Exchange,
  type Request,
  type Transcript,
} from './release.js';

const MATCH = '/v1/worlds/match';
const DAY = 86_400;

const get = (path: string): Request => ({ path });
const post = (path: string, body: object = {}): Request => ({ path, body });
const put = (path: string, body: object): Request => ({ method: 'PUT', path, body });
const as = (key: string, request: Request): Request => ({
  ...request,
  headers: { authorization: `Bearer ${key}` },
});
const once = (key: string, request: Request): Request => ({
  ...request,
  headers: { 'idempotency-key': key },
});

const SEASON = once('season', post('/v1/changes', { targets: { Winter: 'Active' }, reason: 'Schnee ❄' }));
const STUN = once('stun', post(`${MATCH}/actors/cy/effects`, { effect: 'Stun', source: 'ada' }));

function controlPlane(host: BundleHost): Request[] {
  const rules = [{ match: 'Experimental*', allow: false, reason: 'Not in production' }];
  const report = (region: string, features: object) => ({
    labels: { region },
    bootId: 'b1',
    ttlSeconds: DAY,
    features,
  });
  const waves = [{ scope: { labels: { region: ['eu'] } }, soakSeconds: 300 * DAY }, {}];
  const failure = { state: 'ErrorLoading', error: { code: 'no_pak', message: 'Winter.pak is missing' } };
  return [
    put('/v1/policy', { rules, bundleOrigins: [host.origin] }),
    post('/v1/features', host.offer('Spring')),
    post('/v1/features/Spring/activate', { scope: { labels: { region: ['eu', 'us'] }, percent: 25 } }),
    SEASON,
    post('/v1/changes', { targets: { Autumn: 'Loaded' } }),
    post('/v1/changes/3/revert'),
    put('/v1/features/Winter/pausers/scores', { timeoutSeconds: 120 }),
    put('/v1/features/Cosmetics/kill-switch', { reason: 'It crashes on consoles' }),
    post('/v1/schedules', {
      id: 'open',
      targets: { Autumn: 'Loaded' },
      at: '2020-01-01T00:00Z',
      until: '2999-01-01T00:00Z',
    }),
    post('/v1/schedules', {
      id: 'leap-days',
      targets: { Autumn: 'Active' },
      cron: '0 18 29 2 *',
      timeZone: 'Europe/Berlin',
      durationSeconds: 3600,
      preloadSeconds: 600,
    }),
    put('/v1/agents/eu-1', report('eu', { Winter: { state: 'Active' } })),
    put('/v1/agents/us-1', report('us', { Winter: failure })),
    post('/v1/rollouts', { id: 'shop', feature: 'Shop', waves }),
    get('/v1/features/Shop/rollout'),
    put('/v1/agents/eu-1', { features: { Shop: { state: 'Active' } } }),
  ];
}

const WORLDS = [
  post('/v1/worlds', {
    id: 'match',
    clock: 'Manual',
    experience: 'Brawl',
    seed: 7,
    record: true,
    labels: { region: 'eu' },
  }),
  post('/v1/worlds', { id: 'lobby', clock: 'Realtime' }),
  post('/v1/worlds/lobby/actors', { id: 'guest', class: 'ArenaPlayer' }),
  post('/v1/worlds', { id: 'ended', clock: 'Manual', record: true }),
  { method: 'DELETE', path: '/v1/worlds/ended' },
  ...['bo', 'cy'].map((id) => post(`${MATCH}/players`, { id })),
];

/** It ends with a missile in the air, an ability that waits for its aim, and effects half spent. */
const FIGHT = [
  post(`${MATCH}/step`, { seconds: 2 }),
  post(`${MATCH}/actors/bo/effects`, { effect: 'Poison', source: 'ada', stacks: 3 }),
  STUN,
  post(`${MATCH}/actors/ada/abilities/HurlVenom/activate`, { location: { x: 0, y: 0 } }),
  post(`${MATCH}/actors/bo/abilities/HurlFireball/activate`),
  post(`${MATCH}/step`, { seconds: 0.1 }),
];

const MATCH_READS = ['', '/actors', ...['ada', 'bo', 'cy'].map((id) => `/actors/${id}/ability-system`)].map(
  (path) => get(MATCH + path),
);

const READS =
  `/v1/features /v1/changes /v1/changes?feature=Autumn /v1/policy /v1/keys /v1/schedules /v1/rollouts /v1/agents
  /v1/agents/eu-1/desired /v1/agents/us-1/desired /v1/worlds/lobby/actors /v1/worlds/ended/recording
  /v1/events?types=change.stored`
    .split(/\s+/)
    .map(get);

async function perform(client: Client, requests: readonly Request[]): Promise<Exchange[]> {
  const exchanges = [];
  for (const request of requests) {
    const done = await exchange(client, request);
    expect(done.status, JSON.stringify(done)).toBeLessThan(300);
    exchanges.push(done);
  }
  return exchanges;
}

test("freeze this release's data", async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const folder = join(FROZEN, version);
  expect(existsSync(folder), `${version} is frozen already. Raise the version in package.json first.`).toBe(
    false,
  );
  const draft = tempProject({});
  const project = join(draft, 'project');
  const keep = (name: string, value: unknown) =>
    writeFileSync(join(draft, name), `${JSON.stringify(value)}\n`);
  cpSync(join(ROOT, 'examples', 'arena'), project, { recursive: true });

  const server = await startServer({ project });
  const adminKey = (await server.post('/v1/keys', { name: 'owner', role: 'admin' })).body.key;
  const admin = server.as(adminKey);
  const made = async (request: Request): Promise<Json> => (await perform(admin, [request]))[0]!.answer;
  const viewer = await made(post('/v1/keys', { name: 'dashboard', role: 'viewer' }));
  await perform(admin, [...controlPlane(await BundleHost.start()), ...WORLDS]);
  const ada = await made(post(`${MATCH}/players`, { id: 'ada' }));
  await perform(admin, FIGHT);

  // Recordings are stored once a second.
  await new Promise((resolve) => setTimeout(resolve, 2000));
  writeFileSync(join(draft, 'gameplane.db'), await createApi({ url: server.url, key: adminKey }).getBackup());
  cpSync(`${server.db}-bundles`, join(draft, 'gameplane.db-bundles'), { recursive: true });
  keep('snapshot.json', await admin.read(`${MATCH}/snapshot`));

  const transcript: Transcript = {
    frozenAt: new Date().toISOString(),
    adminKey,
    reads: await perform(admin, [
      SEASON,
      STUN,
      ...READS,
      as(viewer.key, get('/v1/caller')),
      as(ada.token, get(`${MATCH}/actors/ada/ability-system`)),
    ]),
    play: await perform(admin, [
      ...MATCH_READS,
      post(`${MATCH}/actors/bo/abilities/HurlFireball/target-data`, { location: { x: 0, y: 0 } }),
      post(`${MATCH}/step`, { seconds: 8 }),
      ...MATCH_READS,
    ]),
    afterwards: await perform(admin, [
      as(ada.token, post(`${MATCH}/actors/ada/abilities/Shockwave/activate`)),
      { method: 'DELETE', path: '/v1/features/Winter/pausers/scores' },
      post('/v1/features/Winter/deactivate'),
      post(`${MATCH}/step`, { seconds: 1 }),
      ...MATCH_READS,
    ]),
    migrations: migrationHashes(),
  };
  keep('transcript.json', transcript);
  keep('recording.json', await admin.read(`${MATCH}/recording`));
  cpSync(draft, folder, { recursive: true, errorOnExist: true, force: false });
});
