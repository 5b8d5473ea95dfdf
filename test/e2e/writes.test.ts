import { describe, expect, it } from 'vitest';
import { expectArrival, expectProblem } from '../support/expectations.js';
import { plugin, plugins } from '../support/probe.js';
import { sharedServer } from '../support/server.js';

const server = sharedServer({
  files: plugins({
    Audited: {},
    Paged: {},
    Repeated: {},
    Raced: {},
    Mixed: {},
    Held: {},
    Holder: { needs: ['Held'] },
    Contested: {},
  }),
});
const ask = (name, verb, headers?, body?) => server.post(`/v1/features/${name}/${verb}`, body, headers);
const keyed = (key) => ({ 'idempotency-key': key });
const changesOf = async (name) => (await server.read(`/v1/changes?feature=${name}`)).items;
const etagOf = async (path) => (await server.get(path)).headers.etag;

describe('the audit trail', () => {
  it('records who moved a target, when, why, and from where to where', async () => {
    const cursor = await server.cursor();
    await ask('Audited', 'load', {}, { reason: 'rehearsal' });
    const [change, ...others] = await changesOf('audited');
    expect([change, others]).toMatchObject([
      {
        by: 'local',
        reason: 'rehearsal',
        before: { Audited: { targetState: 'Installed', scope: null } },
        after: { Audited: { targetState: 'Loaded', scope: null } },
      },
      [],
    ]);
    expect(await server.read(`/v1/changes/${change.id}`)).toEqual(change);
    expect((await server.events(cursor)).slice(0, 2).map(({ data }) => data)).toEqual([
      { feature: 'Audited', from: 'Installed', to: 'Loaded', by: 'local', reason: 'rehearsal' },
      change,
    ]);
  });

  it('is paged newest first, and a new change shifts no page', async () => {
    for (const verb of ['register', 'load', 'activate']) await ask('Paged', verb);
    const first = await server.read('/v1/changes?feature=Paged&limit=2');
    await ask('Paged', 'unload');
    const second = await server.read(`/v1/changes?feature=Paged&limit=2&page=${first.next}`);
    const targets = [...first.items, ...second.items].map(({ after }) => after.Paged.targetState);
    expect([targets, second.next]).toEqual([['Active', 'Loaded', 'Registered'], undefined]);
    expectProblem(await server.get('/v1/changes?page=nonsense'), 'invalid_request', 'page');
    expectProblem(await server.get('/v1/changes/999999'), 'not_found');
  });
});

describe('an idempotency key', () => {
  it('makes a repeated state request do nothing, and show the feature as it is now', async () => {
    await ask('Repeated', 'activate', keyed('a'));
    await ask('Repeated', 'deactivate');
    expectArrival(await ask('Repeated', 'activate?wait=3', keyed('a')), 'Loaded');
  });

  it('lets one of many simultaneous copies through', async () => {
    const cursor = await server.cursor();
    const copies = Array.from({ length: 10 }, () => server.put('/v1/policy', {}, keyed('b')));
    expect(new Set((await Promise.all(copies)).map(({ headers }) => headers.etag)).size).toBe(1);
    expect(await server.events(cursor)).toHaveLength(1);
  });

  it('is refused with another request, but not with the same fields in another order', async () => {
    await ask('Mixed', 'unload', keyed('c'), { cascade: true, reason: 'x' });
    expect((await ask('Mixed', 'unload', keyed('c'), { reason: 'x', cascade: true })).status).toBe(200);
    expectProblem(await ask('Mixed', 'unload', keyed('c'), { reason: 'y' }), 'idempotency_conflict');
    expectProblem(await server.post('/v1/project/rescan', {}, keyed('c')), 'idempotency_conflict');
  });

  it('is not used up by a dry run or a refusal', async () => {
    await ask('Raced', 'load?dryRun=true', keyed('d'));
    expectProblem(
      await ask('Raced', 'load', { ...keyed('d'), 'if-match': '"stale"' }),
      'precondition_failed',
    );
    expectArrival(await ask('Raced', 'load', keyed('d')), 'Loaded');
  });

  it('gives a repeated delete or rescan its first answer', async () => {
    await server.put('/v1/features/Mixed/pausers/p');
    server.write(plugin('Added'));
    for (let round = 0; round < 2; round += 1) {
      expect((await server.delete('/v1/features/Mixed/pausers/p', keyed('e'))).status).toBe(204);
      expect((await server.post('/v1/project/rescan', {}, keyed('f'))).body.added).toEqual(['Added']);
    }
  });
});

describe('an ETag', () => {
  it('of a feature moves when its target is edited, and not when its state moves', async () => {
    const before = await etagOf('/v1/features/Held');
    await ask('Holder', 'load');
    expect(await etagOf('/v1/features/Held')).toBe(before);
    const { headers } = await ask('Held', 'activate', { 'if-match': before });
    expect(headers.etag).not.toBe(before);
    expect(await etagOf('/v1/features/Held')).toBe(headers.etag);
    expectProblem(await ask('Held', 'deactivate', { 'if-match': before }), 'precondition_failed');
    expectArrival(await ask('Held', 'deactivate', { 'if-match': '*' }), 'Loaded');
  });

  it('lets only one of two simultaneous editors win', async () => {
    const feature = { 'if-match': await etagOf('/v1/features/Contested') };
    const policy = { 'if-match': await etagOf('/v1/policy') };
    for (const replies of [
      ['load', 'activate'].map((verb) => ask('Contested', verb, feature)),
      [true, false].map((allowBundleCode) => server.put('/v1/policy', { allowBundleCode }, policy)),
    ])
      expect(new Set((await Promise.all(replies)).map(({ status }) => status))).toEqual(new Set([200, 412]));
    expect(await changesOf('Contested')).toHaveLength(1);
  });
});
