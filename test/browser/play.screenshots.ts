// `npm run screenshots` writes this to docs/images. It is of a real match, played by this script.
import { it } from 'vitest';
import { sharedServer, until } from '../support/server.js';
import { describeInBrowser, expectText } from './browser.js';

describeInBrowser('screenshots', (open) => {
  const server = sharedServer();

  it('of a match in winter', async () => {
    const page = await open(server, 'play');
    await page.getByRole('button', { name: 'Play Brawl' }).click();
    await page.getByRole('application').waitFor();
    await page.keyboard.down('f');
    await expectText(page.getByRole('region', { name: 'Match' }), /Score\s+[1-9]/);
    await page.keyboard.up('f');
    await until(async () => (await server.read('/v1/worlds/play-brawl/actors?class=Imp')).items.length === 3);

    await server.post('/v1/features/Winter/activate');
    await page.getByRole('button', { name: 'Blizzard' }).waitFor();
    for (const key of 'eqf') await page.keyboard.down(key);
    await expectText(page.getByRole('button', { name: 'Blizzard' }), /\d s/);
    await page.screenshot({ path: 'docs/images/play.png' });
  });
});
