import { describe, expect, it } from 'vitest';
import { query } from '../support/database.js';
import { expectProblem } from '../support/expectations.js';
import { inRing, send, trailOf } from '../support/fleet.js';
import { plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, startServer } from '../support/server.js';

const server = sharedServer({
  files: {
    ...probeCode(),
    ...plugins({
      Maps: {},
      Arena: { activates: ['Maps'] },
      Bystander: {},
      Brittle: { probes: 1 },
      Twice: {},
      Undone: {},
      Untouched: {},
      Snow: {},
      Sled: { activates: ['Snow'] },
    }),
  },
});
const change = (targets, fields = {}) => send(server, 'POST', '/v1/changes', { targets, ...fields });

describe('a change', () => {
  it('is checked as a whole, and stores nothing if any part is refused', async () => {
    await change({ Maps: 'Active', Arena: 'Active' });
    const cursor = await server.cursor();
    const attempt = (targets, fields = {}) =>
      server.post('/v1/changes', { targets: { Bystander: 'Loaded', ...targets }, ...fields });

    expectProblem(await attempt({ Mapz: 'Active' }), 'unknown_reference', 'Did you mean "Maps"');
    expectProblem(await attempt({ Maps: 'Loaded' }), 'feature_in_use', 'Arena needs it at Active');
    expectProblem(
      await attempt({ Maps: 'Loaded', Arena: 'Active' }, { cascade: true }),
      'feature_in_use',
      'contradicts',
    );
    expectProblem(await attempt({ BYSTANDER: 'Active' }), 'invalid_request', 'named twice');
    expectProblem(await attempt({}, { scope: { percent: 5 } }), 'invalid_request', 'Only a target of Active');
    expectProblem(await server.post('/v1/changes', { targets: {} }), 'invalid_request');
    const rehearsal = await server.post('/v1/changes?dryRun', {
      targets: { Maps: 'Loaded', Arena: 'Loaded' },
    });
    expect([rehearsal.status, rehearsal.body.plan.map(({ feature }) => feature)]).toEqual([
      200,
      ['Arena', 'Maps'],
    ]);
    expect(await server.events(cursor)).toEqual([]);
  });

  it('records what it cascaded to, which a revert brings back', async () => {
    await change({ Maps: 'Active', Arena: 'Active' }, { scope: inRing('canary') });
    const { id, after } = await change({ Maps: 'Registered' }, { cascade: true });
    expect(after.Arena).toEqual({ targetState: 'Registered', scope: null });

    expect(await send(server, 'POST', `/v1/changes/${id}/revert`)).toMatchObject({
      reverts: id,
      after: { Arena: { targetState: 'Active', scope: inRing('canary') } },
      results: { Arena: { state: 'Active', error: null }, Maps: { state: 'Active', error: null } },
    });
  });

  it('is stored even if a feature then fails, and says so in its results', async () => {
    new Probe(server).fail('Brittle.1 onLoading');
    expect((await change({ Brittle: 'Active' })).results).toEqual({
      Brittle: { state: 'ErrorLoading', error: { code: 'hook_failed', message: expect.any(String) } },
    });
  });

  it('is made once under one idempotency key', async () => {
    const post = () =>
      server.post('/v1/changes', { targets: { Twice: 'Loaded' } }, { 'idempotency-key': 'once' });
    const [first, second] = await Promise.all([post(), post()]);
    expect([second.status, second.body]).toEqual([201, first.body]);
    expect(await trailOf(server, 'Twice')).toEqual(['local Loaded']);
  });

  it('is reverted only by force once a target that it moved has moved again', async () => {
    const { id } = await change({ Undone: 'Loaded', Untouched: 'Installed' });
    await change({ Undone: 'Active', Untouched: 'Loaded' });
    expect(expectProblem(await server.post(`/v1/changes/${id}/revert`), 'changed_since').features).toEqual([
      'Undone',
    ]);

    await send(server, 'POST', `/v1/changes/${id}/revert`, { force: true });
    expect([(await server.feature('Undone')).state, (await server.feature('Untouched')).state]).toEqual([
      'Installed',
      'Loaded',
    ]);
  });
});

describe('a scope', () => {
  const activeIn = async (world) =>
    (await server.read(`/v1/worlds/${world}`)).activeFeatures.filter((name) => name.startsWith('S'));

  it('picks worlds, takes dependencies along, and lasts until a request for Active leaves it out', async () => {
    await send(server, 'POST', '/v1/worlds', { id: 'in', clock: 'Manual', labels: { ring: 'canary' } });
    await send(server, 'POST', '/v1/features/Sled/activate', { scope: inRing('canary') });
    await send(server, 'POST', '/v1/features/Sled/load');
    await server.restart();
    await send(server, 'POST', '/v1/worlds', { id: 'out', clock: 'Manual' });
    expect([await activeIn('in'), await activeIn('out')]).toEqual([['Snow', 'Sled'], []]);

    await send(server, 'POST', '/v1/features/Sled/activate');
    expect(await activeIn('out')).toEqual(['Snow', 'Sled']);
    await send(server, 'POST', '/v1/features/Sled/activate', { scope: { percent: 0 } });
    expect([await activeIn('in'), await activeIn('out')]).toEqual([[], []]);
  });

  it('is only for a target of Active', async () => {
    const body = { targetState: 'Loaded', scope: { percent: 5 } };
    expectProblem(
      await server.put('/v1/features/Sled/target-state', body),
      'invalid_request',
      'Only a target of Active',
    );
  });
});

it("finds each of a feature's changes once, however far apart they lie in the trail", async () => {
  const own = await startServer({ files: plugins({ Rare: {} }) });
  const rare = [9000, 7001, 7000, 6999, 4999, 4998, 1];
  const counted =
    'WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 9000)';
  await query(own.db, `INSERT INTO changes ${counted} SELECT n, '{"id":"' || n || '"}' FROM counted`);
  await query(
    own.db,
    `INSERT INTO changed_features SELECT id, CASE WHEN id IN (${rare.join()}) THEN 'rare' ELSE 'common' END FROM changes`,
  );

  const idsIn = ({ items }) => items.map(({ id }) => Number(id));
  expect(idsIn(await own.read('/v1/changes?feature=Rare'))).toEqual(rare);
  const first = await own.read('/v1/changes?feature=Rare&limit=4');
  const rest = await own.read(`/v1/changes?feature=Rare&page=${first.next}`);
  expect([idsIn(first), idsIn(rest)]).toEqual([rare.slice(0, 4), rare.slice(4)]);
});
