import { expect, it } from 'vitest';
import { plugins } from '../support/probe.js';
import { sharedServer, startServer } from '../support/server.js';
import {
  CONNECTION_ERRORS,
  describeInBrowser,
  expectAccessible,
  expectText,
  MARKUP,
  restartInPlace,
} from './browser.js';

const files = plugins({ Shop: { at: 'Loaded' }, Winter: { at: 'Loaded' } });

describeInBrowser('the Events page', (open) => {
  const server = sharedServer({ files });

  it('shows the past and then what happens, filtered, and stands still when paused', async () => {
    await server.post('/v1/features/Shop/activate', { reason: MARKUP });
    const page = await open(server, 'events');
    const [title, rows] = [page.getByRole('heading', { level: 2 }), page.getByRole('listitem')];
    await expectText(rows, MARKUP);
    await page.getByLabel('Types').fill('change');
    await expectText(title, /^1 event$/);

    await page.getByRole('button', { name: 'Pause' }).click();
    const watcher = await page.context().newPage();
    await watcher.goto(page.url());
    await server.post('/v1/features/Winter/activate');
    await expectText(watcher.getByRole('heading', { level: 2 }), '2 events');
    expect(await title.innerText()).toBe('1 event, paused');
    await page.getByRole('button', { name: 'Resume' }).click();
    await expectText(rows.first(), /change\.stored[^]*Winter/);

    await page.getByLabel('Find in these events').fill('shop');
    await expectText(title, /^1 event$/);
    await rows.locator('summary').press('Enter');
    await expectText(rows.locator('pre'), `"reason": "${MARKUP}"`);
    await expectAccessible(page);
  });

  it("keeps only the latest of a busy world's events, and says when the world has gone", async () => {
    await server.post('/v1/worlds', { id: 'busy', clock: 'Manual' });
    const page = await open(server, 'events?types=actor.spawned', { viewport: { width: 360, height: 740 } });
    await page.getByLabel('Stream').selectOption('worlds/busy');
    await expectText(page.getByRole('main'), 'No event matches yet');
    const commands = Array.from({ length: 1200 }, (_, index) => ({
      type: 'spawnActor',
      id: `a${index}`,
      class: 'Actor',
    }));
    await server.post('/v1/worlds/busy/commands', { commands });

    await expectText(page.getByRole('listitem').first(), 'a1199');
    await expectText(page.getByRole('heading', { level: 2 }), 'The latest 1,000 events');
    expect(await page.getByRole('listitem').count()).toBe(100);
    // A header that wraps must push a long list down, and not slide under it.
    await page.getByLabel('Types').click({ trial: true });
    await expectAccessible(page);

    await server.delete('/v1/worlds/busy');
    await expectText(page.getByRole('alert'), 'not_found');
  });

  it('misses nothing over a restart, and says so when the history is another', async () => {
    const fragile = await startServer({ files });
    const page = await open(fragile, 'events?types=change', { expectedErrors: CONNECTION_ERRORS });
    await fragile.post('/v1/features/Shop/activate');
    await expectText(page.getByRole('listitem'), 'Shop');

    await restartInPlace(fragile);
    await fragile.post('/v1/features/Winter/activate');
    await expectText(page.getByRole('listitem'), /Winter[^]*Shop/);
    expect(await page.getByRole('listitem').count()).toBe(2);

    await fragile.restart({ db: `${fragile.db}.new` });
    await expectText(page.getByRole('listitem').first(), 'Events may be missing');
  });
});
