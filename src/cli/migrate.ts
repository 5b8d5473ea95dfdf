import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { describeThrown } from '../engine/kernel/result.js';
import { isPostgresUrl, labelOf } from '../server/platform/database-url.js';
import { print, warn } from './terminal.js';
import { examples, formatTable } from './text.js';

export function migrateCommand(): Command {
  return new Command('migrate')
    .description('copy a SQLite installation into an empty PostgreSQL database')
    .requiredOption('--from <file>', 'the SQLite file or a backup; stop its server first')
    .requiredOption('--to <url>', 'postgres://…')
    .addHelpText('after', examples('migrate --from .gameplane/gameplane.db --to postgres://db/game'))
    .action(async ({ from, to }: { from: string; to: string }) => {
      try {
        const counts = Object.entries(await migrate(resolve(from), to)).filter(([, rows]) => rows > 0);
        await print(`Copied ${from} to ${labelOf(to)}. Serve that with --db.\n`);
        await print(
          formatTable([['TABLE', 'ROWS'], ...counts.map(([table, rows]) => [table, String(rows)])]),
        );
      } catch (error) {
        warn(`error: nothing was copied: ${describeThrown(error)}`);
        process.exitCode = 1;
      }
    });
}

async function migrate(file: string, url: string): Promise<Record<string, number>> {
  if (!isPostgresUrl(url)) throw new Error('--to takes a URL such as postgres://user:password@host/name.');
  if (!existsSync(file) || !statSync(file).isFile()) throw new Error(`there is no file ${file}.`);
  const { migrateToPostgres } = await import('../server/transfer.js');
  return migrateToPostgres(file, url);
}
