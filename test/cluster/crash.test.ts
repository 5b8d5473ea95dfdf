import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createDatabase } from '../../bench/support/postgres.js';
import { checkHistory } from '../crash/check-history.js';
import { eventually, Member } from '../crash/deployment.js';
import { drive, gameArguments, restart } from '../crash/drive.js';
import { tempProject } from '../fixtures/temp-project.js';
import { query } from '../support/database.js';
import { ownPostgres } from '../support/postgres.js';

const [SEED, ROUNDS] = [Number(process.env.SOAK_SEED ?? 1), Number(process.env.SOAK_ROUNDS ?? 2)];

/** PostgreSQL itself notes each write to a world that does not come from the world's owner. */
const WATCH_WRITERS = `
  CREATE TABLE strays (world text, writer text);
  CREATE FUNCTION note_stray() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO strays SELECT id, current_setting('application_name') FROM world_placements
      WHERE id = NEW.id AND document::json ->> 'owner' <> current_setting('application_name');
    RETURN NULL;
  END $$;
  CREATE CONSTRAINT TRIGGER watch AFTER INSERT OR UPDATE ON worlds INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_stray()`;

const ROLES = {
  leader: "SELECT document::json ->> 'process' FROM cluster_facts WHERE id = 'leader'",
  owner: "SELECT document::json ->> 'owner' FROM world_placements WHERE id = 'Realtime'",
};

it(
  'keeps every guarantee while leaders and owners die and freeze, and PostgreSQL restarts',
  { timeout: ROUNDS * 600_000 },
  async () => {
    const postgres = await ownPostgres();
    const db = await createDatabase(postgres.url);
    const members = [1, 2, 3].map(
      () =>
        new Member([
          ...gameArguments(),
          '--db',
          db,
          '--lease-seconds',
          '4',
          '--bundle-folder',
          tempProject({}),
        ]),
    );

    const holderOf = async (role) => {
      const [row] = await query(
        db,
        `SELECT id, document::json ->> 'url' AS url FROM processes WHERE id = (${ROLES[role]})`,
      );
      const member = members.find(({ client }) => client?.url === row?.url);
      return row && member && { id: row.id, member };
    };
    const victimOf = (role) => eventually(`a ${role}`, () => holderOf(role), 50);
    const end = (role, signal?) => async () => restart((await victimOf(role)).member, signal);
    const freeze = (role) => async (dice) => {
      const { id, member } = await victimOf(role);
      await member.freezeDuring(async () => {
        await eventually(`another ${role}`, async () => ((await holderOf(role))?.id ?? id) !== id, 50);
        await sleep(dice.below(1000));
      });
    };
    const bounce = (signal) => async (dice) => {
      await postgres.stop(signal);
      await sleep(dice.below(5000));
      await postgres.start();
    };
    const faults = [
      end('leader'),
      freeze('owner'),
      bounce('SIGINT'),
      end('owner'),
      freeze('leader'),
      bounce('SIGQUIT'),
      end('owner', 'SIGTERM'),
    ];

    const { history, counts } = await drive(members, {
      seed: SEED,
      kills: ROUNDS * faults.length,
      async strike(count, dice) {
        if (count === 0) await query(db, WATCH_WRITERS);
        await faults[count % faults.length](dice);
      },
    });

    expect(checkHistory(history)).toEqual([]);
    expect(await query(db, 'SELECT * FROM strays')).toEqual([]);
    expect(counts.acknowledged).toBeGreaterThan(100);
    expect(history.control.events.filter(({ type }) => type === 'schedule.started').length).toBeGreaterThan(
      3,
    );
    const [{ term }] = await query(db, 'SELECT term FROM control');
    expect(Number(term)).toBeGreaterThan(ROUNDS * 4);
    // The watch does see a second writer.
    await query(db, 'UPDATE worlds SET header = header');
    expect(await query(db, 'SELECT * FROM strays')).toHaveLength(2);
  },
);
