import { expect, it } from 'vitest';
import { findPostgres } from '../../bench/support/postgres.js';
import { startCluster } from '../support/cluster.js';
import { ownPostgres } from '../support/postgres.js';
import { startServer, type TestServer } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';
import { CONNECTION_ERRORS, describeInBrowser, expectAccessible, expectText } from './browser.js';

describeInBrowser('the Cluster page', (open) => {
  it('shows the one process on SQLite, and how to have more', async () => {
    const server = await startServer();
    const page = await open(server, 'cluster');
    await expectText(page.getByRole('main'), /SQLite\s+1 of 1 serving\s+0 worlds[^]*docs\/cluster\.md/);

    await createWorld(server, 'lobby');

    await expectText(page.getByRole('row', { name: server.url }), /Leader[^]*Serving\s+1\s/);
    await expectAccessible(page);
  });

  it.skipIf(!findPostgres())(
    'follows a takeover, a process that stands aside and an outage',
    { timeout: 240_000 },
    async () => {
      const postgres = await ownPostgres();
      const cluster = await startCluster(1, { db: postgres.url, files: gameFiles() });
      const [first] = cluster.servers;
      const odd = cluster.prepare({ files: gameFiles({ tags: ['Only.Here'] }) });
      const [second] = await Promise.all([cluster.add(), odd.launch()]);
      for (const id of ['a', 'b', 'c']) await createWorld(first, id);
      const page = await open(odd, 'cluster', { expectedErrors: CONNECTION_ERRORS });
      const [main, rowOf] = [
        page.getByRole('main'),
        ({ url }: TestServer) => page.getByRole('row', { name: url }),
      ];

      await expectText(main, /PostgreSQL\s+2 of 3 serving\s+3 worlds\s+Term 1\s+Lease 10 s/);
      await expectText(rowOf(first), /Leader[^]*Serving\s+2\s/);
      await expectText(rowOf(second), /Serving\s+1\s/);
      await expectText(rowOf(odd), /Aside[^]*Differs/);
      const { projectHash } = await first.read('/v1/cluster');
      await expectText(main, new RegExp(`${odd.url} stands aside: .* the cluster's is ${projectHash}`));
      await expectAccessible(page);

      await first.kill();
      await expectText(rowOf(second), /Leader[^]*Serving\s+3\s/);
      await expectText(main, 'Term 2');
      expect(await rowOf(first).count()).toBe(0);

      await second.kill();
      await expectText(rowOf(second), 'Lost');
      await expectText(main, /No process leads[^]*3 worlds without an owner/);
      await page.setViewportSize({ width: 360, height: 700 });
      await expectAccessible(page);

      await postgres.stop();
      await expectText(page.getByRole('alert'), 'The database is not available');
    },
  );
});
