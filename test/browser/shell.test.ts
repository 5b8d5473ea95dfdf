import { expect, it } from 'vitest';
import { sharedServer, startServer } from '../support/server.js';
import {
  CONNECTION_ERRORS,
  describeInBrowser,
  expectAccessible,
  expectText,
  restartInPlace,
} from './browser.js';

describeInBrowser('the shell', (open) => {
  const server = sharedServer();

  it('reaches each page by keyboard, gives it an address, and loads nothing from elsewhere', async () => {
    const page = await open(server, '');
    for (const title of ['Fleet', 'World', 'Events', 'Cluster', 'Play', 'Features']) {
      await page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name: title }).press('Enter');
      await expectText(page.getByRole('heading', { level: 1 }), title);
      expect([page.url(), await page.title()]).toEqual([
        expect.stringContaining(`/#/${title.toLowerCase()}`),
        `${title} · gameplane`,
      ]);
    }
    const loaded = await page.evaluate<string[]>(
      "performance.getEntriesByType('resource').map(({ name }) => name)",
    );
    expect(new Set(loaded.map((url) => new URL(url).origin))).toEqual(new Set([server.url]));

    await page.goto(`${server.url}/#/%E0nowhere`);
    await expectText(page.getByRole('main'), 'There is no page "%E0nowhere"');
  });

  it("follows the system's theme until the other is chosen, and fits a phone", async () => {
    const page = await open(server, 'features', {
      colorScheme: 'dark',
      viewport: { width: 360, height: 700 },
    });
    await expectText(page.getByRole('heading', { level: 1 }), 'Features');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Use the light theme' }).click();
    await page.reload();
    await page.getByRole('button', { name: 'Use the dark theme' }).waitFor();
    expect(await page.evaluate('getComputedStyle(document.body).colorScheme')).toBe('light');
  });

  it('asks for a key once one is made, and again when that key is deleted', async () => {
    const guarded = await startServer();
    const page = await open(guarded, 'events', { expectedErrors: /status of 401/ });
    await expectText(page.getByRole('banner'), 'Open to this machine');
    await expectText(page.getByRole('heading', { level: 1 }), 'Events');
    const owner = guarded.as((await guarded.post('/v1/keys', { name: 'owner', role: 'admin' })).body.key);
    const { id, key } = (await owner.post('/v1/keys', { name: '<b>wall</b>', role: 'viewer' })).body;
    const signIn = async (text: string) => {
      await page.getByLabel('API key').fill(text);
      await page.keyboard.press('Enter');
    };

    await signIn('wrong');
    await expectText(page.getByRole('alert'), 'The key is not known here');
    await expectAccessible(page);
    await signIn(` ${key} `);
    await expectText(page.getByRole('banner'), '<b>wall</b> · viewer');
    await page.reload();
    await expectText(page.getByRole('heading', { level: 1 }), 'Events');
    expect(await page.evaluate('localStorage.length')).toBe(0);

    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByLabel('Remember it').check();
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
    await signIn(key);
    await expectText(page.getByRole('banner'), 'viewer');
    const second = await page.context().newPage();
    await second.goto(guarded.url);
    await expectText(second.getByRole('banner'), 'viewer');

    await owner.delete(`/v1/keys/${id}`);
    await expectText(page.getByRole('alert'), 'It may have been deleted');
  });

  it('says when the server is away, and opens a page that was asked for meanwhile', async () => {
    const fragile = await startServer();
    const page = await open(fragile, 'features', { expectedErrors: CONNECTION_ERRORS });
    await expectText(page.getByRole('heading', { level: 1 }), 'Features');

    await restartInPlace(fragile, async () => {
      await expectText(page.getByRole('status'), 'The connection is lost');
      await page.getByRole('link', { name: 'Fleet', exact: true }).click();
    });

    await expectText(page.getByRole('heading', { level: 1 }), 'Fleet');
    await expectText(page.getByRole('banner'), 'Live');
  });
});
