import { existsSync, renameSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command } from 'commander';
import { describeThrown } from '../engine/kernel/result.js';
import { isPostgresUrl, labelOf } from '../server/platform/database-url.js';
import { setting } from './options.js';
import { DEFAULT_DB } from './serve.js';
import { print, warn } from './terminal.js';
import { examples } from './text.js';

export function backupCommand(): Command {
  return new Command('backup')
    .description('copy the database, whether or not a server is using it')
    .argument('<file>', 'the new SQLite file; serve it with --db, or migrate it, to restore it')
    .addOption(setting('--db <file or url>', 'the SQLite file, or postgres://…').default(DEFAULT_DB))
    .addHelpText('after', examples('backup monday.db', 'backup /backups/monday.db --db /data/gameplane.db'))
    .action(async (file: string, { db }: { db: string }) => {
      try {
        await backUp(isPostgresUrl(db) ? db : resolve(db), resolve(file));
        await print(
          `Backed up ${labelOf(db)} to ${file} (${statSync(file).size.toLocaleString('en-US')} bytes).`,
        );
      } catch (error) {
        warn(`error: ${labelOf(db)} was not backed up: ${describeThrown(error)}`);
        process.exitCode = 1;
      }
    });
}

async function backUp(db: string, file: string): Promise<void> {
  if (!isPostgresUrl(db) && !existsSync(db))
    throw new Error('there is no such file. Name the database with --db.');
  if (existsSync(file)) throw new Error(`${file} already exists. Choose a new name.`);
  if (!existsSync(dirname(file))) throw new Error(`there is no folder ${dirname(file)}.`);
  // A copy that is cut short must not pass for a backup.
  const partial = `${file}.${Date.now().toString(36)}.partial`;
  if (isPostgresUrl(db)) await (await import('../server/transfer.js')).backUpPostgres(db, partial);
  else await (await import('../server/platform/database/sqlite.js')).copySqlite(db, partial);
  renameSync(partial, file);
}
