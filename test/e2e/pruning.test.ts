import { expect, test } from 'vitest';
import { query, rowCounts } from '../support/database.js';
import { ON_POSTGRES } from '../support/postgres.js';
import { sharedServer, until, type Reply } from '../support/server.js';
import { createWorld, spawns } from '../support/worlds.js';

const LIMITS = `--max-history-events 100 --max-changes 20 --max-schedules 3 --max-rollouts 3
  --max-ended-recordings 2 --stale-agent-seconds 1`.split(/\s+/);

const server = sharedServer({ args: LIMITS, key: 'the-admin-key-of-this-test' });

async function expectDone(request: Promise<Reply>): Promise<Reply> {
  const reply = await request;
  expect(reply.status, reply.text).toBeLessThan(300);
  return reply;
}

/** A day's use, under names that never come back. */
async function useForADay(day: number): Promise<void> {
  for (let index = 0; index < 6; index += 1) {
    const id = `day${day}-${index}`;
    await expectDone(server.put(`/v1/agents/${id}`, { ttlSeconds: 1 }));
    await expectDone(
      server.post('/v1/schedules', { id, targets: { Autumn: 'Loaded' }, at: '2020-01-01T00:00Z' }),
    );
    await expectDone(
      server.post('/v1/rollouts', { id, feature: 'Shop', waves: [{}], at: '2999-01-01T00:00Z' }),
    );
    await expectDone(server.post(`/v1/rollouts/${id}/abort`));
    const key = await expectDone(server.post('/v1/keys', { name: id, role: 'viewer' }));
    await expectDone(server.delete(`/v1/keys/${key.body.id}`));
    const world = await createWorld(server, id, { record: true });
    await expectDone(world.batch(spawns(50)));
    await expectDone(world.delete());
  }
  for (let index = 0; index < 40; index += 1) {
    const targets = { Winter: index % 2 ? 'Installed' : 'Active' };
    await expectDone(server.post('/v1/changes', { targets }));
  }
  await until(async () => (await server.read('/v1/agents')).items.length === 0, 'the dead agents to go');

  const { items } = await server.read('/v1/changes?feature=Winter');
  expect(items).toHaveLength(20);
  expect((await server.post(`/v1/changes/${items.at(-1).id - 1}/revert`)).status).toBe(404);
}

test('under steady use no table grows, and neither does the file', async () => {
  const days = [];
  for (let day = 0; day < 4; day += 1) {
    await useForADay(day);
    const pages = ON_POSTGRES ? undefined : (await query(server.db, 'PRAGMA page_count'))[0].page_count;
    days.push({ rows: await rowCounts(server.db), pages });
  }

  const [early, late] = [days[1]!, days[3]!];
  // Events go a thousand at a time, and a recording's parts are cut by the wall clock. So is a cluster's journal.
  const most = {
    ...early.rows,
    control_events: 1200,
    recording_parts: 8,
    ...(ON_POSTGRES && { journal: Infinity }),
  };
  expect(Object.entries(late.rows).filter(([table, rows]) => rows > most[table])).toEqual([]);
  expect(ON_POSTGRES || late.pages < early.pages * 1.2, `from ${early.pages} to ${late.pages} pages`).toBe(
    true,
  );
}, 120_000);

test('receipts go once they are a day old, however many they are', async () => {
  for (const key of ['old', 'young'])
    await expectDone(server.put('/v1/policy', {}, { 'idempotency-key': key }));
  await query(server.db, "UPDATE receipts SET expires_at_ms = expires_at_ms - 86400000 WHERE key = 'old'");
  await query(
    server.db,
    `INSERT INTO receipts WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 5000)
     SELECT 'someone', 'older ' || n, '', '{}', n FROM counted`,
  );

  await server.restart();

  await expect
    .poll(() => query(server.db, 'SELECT key FROM receipts'), { timeout: 20_000 })
    .toEqual([{ key: 'young' }]);
});
