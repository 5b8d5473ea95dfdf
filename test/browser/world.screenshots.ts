// `npm run screenshots` writes this to docs/images. It is of the sample game on a real server.
import { it } from 'vitest';
import { sharedServer } from '../support/server.js';
import { createWorld } from '../support/worlds.js';
import { describeInBrowser, expectText } from './browser.js';

describeInBrowser('screenshots', (open) => {
  const server = sharedServer();

  it('of a brawl, some seconds in', async () => {
    await server.post('/v1/features/Winter/activate');
    const world = await createWorld(server, 'brawl', { experience: 'Brawl', seed: 7 });
    const { pawn } = (await world.post('/players', { id: 'ada', team: 1, location: { x: -150 } })).body;
    const cast = (ability: string) => ({
      type: 'activateAbility',
      actor: pawn,
      ability,
      location: { x: 900, y: 400 },
    });
    const step = (seconds: number) => ({ type: 'step', seconds });
    await world.batch([
      step(0.5),
      cast('HurlFireball'),
      step(1),
      cast('Blizzard'),
      step(1.5),
      cast('HurlVenom'),
    ]);
    await world.batch([step(1), cast('Shockwave'), step(1), cast('HurlFireball'), step(0.2)]);
    const page = await open(server, `world?actor=${pawn}&tab=abilities`, {
      viewport: { width: 1440, height: 860 },
    });
    await expectText(page.getByRole('group', { name: 'Abilities' }), /Cooldown[^]*Cooldown/);
    await page.getByRole('img', { name: /Mana from/ }).waitFor();
    await page.screenshot({ path: 'docs/images/world.png' });
  });
});
