import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../migrations/index.js';
import { tempProject } from '../fixtures/temp-project.js';
import { runCommand } from '../support/cli.js';
import type { Client } from '../support/client.js';
import { query, rowCounts } from '../support/database.js';
import { startServer } from '../support/server.js';
import { exchange, FROZEN, migrationHashes, ROOT, type Exchange, type Transcript } from './release.js';

const SHIFTED_CLOCK = new URL('shifted-clock.js', import.meta.url).href;
/** Only PostgreSQL fills these, with what a running cluster knows of itself. No backup holds their rows. */
const EMPTY_ON_SQLITE = [
  'cluster_facts',
  'feature_positions',
  'process_leases',
  'processes',
  'world_fences',
  'world_placements',
];

/** A later release may answer with more fields. */
async function expectSame(client: Client, exchanges: readonly Exchange[]): Promise<void> {
  for (const expected of exchanges)
    expect(await exchange(client, expected.request), expected.request.path).toMatchObject(expected);
}

describe.each(readdirSync(FROZEN))('what %s stored', (version) => {
  const read = (name: string) => JSON.parse(readFileSync(join(FROZEN, version, name), 'utf8'));
  const transcript: Transcript = read('transcript.json');

  function copy(): { folder: string; project: string; db: string } {
    const folder = tempProject({});
    cpSync(join(FROZEN, version), folder, { recursive: true });
    return { folder, project: join(folder, 'project'), db: join(folder, 'gameplane.db') };
  }

  async function serve({ project, db }: ReturnType<typeof copy>): Promise<Client> {
    const shiftMs = Date.parse(transcript.frozenAt) - Date.now();
    const env = { NODE_OPTIONS: `--import=${SHIFTED_CLOCK}`, CLOCK_SHIFT_MS: String(shiftMs) };
    return (await startServer({ project, db, env })).as(transcript.adminKey);
  }

  test('its database opens whole, and its database and snapshot play on as if never stopped', async () => {
    const files = copy();
    // A new table needs something in it before the next release is frozen.
    const counts = Object.entries(await rowCounts(files.db));
    expect(counts.filter(([table, rows]) => rows === 0 && !EMPTY_ON_SQLITE.includes(table))).toEqual([]);
    const admin = await serve(files);

    await expectSame(admin, [...transcript.reads, ...transcript.play, ...transcript.afterwards]);

    await admin.delete('/v1/worlds/match');
    await admin.post('/v1/features/Winter/activate');
    expect((await admin.post('/v1/worlds', { id: 'match', snapshot: read('snapshot.json') })).status).toBe(
      201,
    );
    await expectSame(admin, transcript.play);
  });

  test('its recording replays', async () => {
    const { folder, project } = copy();

    const { stdout } = await runCommand({ url: '' }, [
      'replay',
      join(folder, 'recording.json'),
      '--project',
      project,
      '--json',
    ]);

    expect(JSON.parse(stdout)).toMatchObject({ ok: true, truncated: false, divergence: null });
  });

  test('its migrations are unchanged, and still run first', async () => {
    const released = Object.entries(transcript.migrations);
    const applied = await query(copy().db, 'SELECT name FROM migrations ORDER BY id');

    expect(Object.entries(migrationHashes()).slice(0, released.length)).toEqual(released);
    expect(MIGRATIONS.slice(0, applied.length).map(({ name }) => ({ name }))).toEqual(applied);
  });

  test.runIf(version === readdirSync(FROZEN)[0])(
    'a lost row or an edited migration would be noticed',
    async () => {
      const files = copy();
      const [first] = Object.keys(transcript.migrations);
      cpSync(join(ROOT, 'migrations'), join(files.folder, 'migrations'), { recursive: true });
      appendFileSync(join(files.folder, 'migrations', first!), ';');
      await query(files.db, 'DELETE FROM kill_switches');

      await expect(expectSame(await serve(files), transcript.reads)).rejects.toThrow('/v1/features');
      expect(migrationHashes(join(files.folder, 'migrations'))).not.toMatchObject(transcript.migrations);
    },
  );
});
