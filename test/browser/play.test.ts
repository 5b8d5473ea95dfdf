import { expect, it } from 'vitest';
import { sharedServer, startServer, until } from '../support/server.js';
import { gameFiles } from '../support/worlds.js';
import {
  CONNECTION_ERRORS,
  describeInBrowser,
  expectAccessible,
  expectText,
  MARKUP,
  restartInPlace,
} from './browser.js';

const MATCH = '/v1/worlds/play-brawl';
const PHONE = {
  viewport: { width: 375, height: 700 },
  hasTouch: true,
  isMobile: true,
  colorScheme: 'dark',
} as const;

const button = (page, name) => page.getByRole('button', { name });
const actorsOf = async (server, className) => (await server.read(`${MATCH}/actors?class=${className}`)).items;
const bodyOf = async (server) => (await actorsOf(server, 'Mage'))[0];
const run = (server, ...commands) => server.post(`${MATCH}/commands`, { commands });

async function join(page, name = 'Play Brawl') {
  await button(page, name).click();
  await page.getByRole('application', { name: 'The match' }).waitFor();
  return page;
}

/** A match whose only opponent is an imp that stands still, to the right of where players arrive. */
async function quietMatch(server) {
  await server.delete(MATCH);
  await server.post('/v1/worlds', { id: 'play-brawl', experience: 'Brawl', durable: false });
  for (const { id, playerState: actor } of await actorsOf(server, 'Fighter'))
    await run(
      server,
      { type: 'revokeAbility', actor, ability: actor === 'shaman' ? 'ShamanMind' : 'ImpMind' },
      actor === 'imp-1'
        ? { type: 'updateActor', actor: id, location: { x: 300 } }
        : { type: 'destroyActor', actor: id },
    );
}

/** The red, green and blue of a bare piece of floor, above and to the left of the middle. */
const floorOf = (page) =>
  page.locator('canvas').evaluate((canvas) => {
    const { data } = canvas
      .getContext('2d')
      .getImageData(canvas.width / 2 - 73, canvas.height / 2 - 73, 1, 1);
    return [data[0], data[1], data[2]];
  });

describeInBrowser('the Play page', (open) => {
  const server = sharedServer({ key: 'root-secret' });

  it('plays with keys and the mouse, comes back from a death, and leaves nothing behind', async () => {
    await quietMatch(server);
    const page = await join(await open(server, 'play'));
    await expectAccessible(page);
    await page.keyboard.press('Space');
    await expectText(button(page, 'Stun'), /\d\.\d s/);
    const box = await page.locator('canvas').boundingBox();
    await page.mouse.move(box.x + box.width / 2 + (300 * box.height) / 2200, box.y + box.height / 2);
    await page.keyboard.press('q');
    await page.mouse.down();
    await expectText(page.getByRole('region', { name: 'Match' }), /Score\s+1/);
    await page.mouse.up();

    // Into the bottom wall at an angle, and along it to the corner.
    const { id, playerState } = await bodyOf(server);
    await run(server, { type: 'updateActor', actor: id, location: { x: 1200, y: 900 } });
    for (const key of ['d', 'ArrowDown']) await page.keyboard.down(key);
    await until(async () => (await bodyOf(server)).location.x > 1649, 'the corner');
    for (const key of ['d', 'ArrowDown']) await page.keyboard.up(key);
    await until(async () => (await bodyOf(server)).velocity.x === 0, 'a stop');

    await run(
      server,
      ...Array(4).fill({ type: 'applyEffect', actor: playerState, effect: 'Burn', source: 'shaman' }),
    );
    await expectText(page.getByRole('status'), 'You fell');
    await page.keyboard.down('w');
    await until(async () => (await bodyOf(server))?.velocity.y < 0, 'the new body to follow the held key');
    await expectText(page.getByRole('meter', { name: 'Health' }), '100');

    await button(page, 'Leave').click();
    await until(async () => !(await bodyOf(server)), 'the body to go');
    expect(await actorsOf(server, 'BrawlPlayer')).toEqual([]);
  });

  it('changes as Winter is switched on and off in another tab', async () => {
    await quietMatch(server);
    const page = await join(await open(server, 'play'));
    const abilities = page.getByRole('group', { name: 'Abilities' });
    await until(async () => String(await floorOf(page)) === '35,41,52', 'the dark floor');
    const [features] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: 'Switch features in a new tab' }).click(),
    ]);
    await features.getByRole('row').getByRole('link', { name: 'Winter', exact: true }).click();
    await features.getByRole('button', { name: 'Activate', exact: true }).click();
    await expectText(features.getByRole('group', { name: 'Plan' }), 'Weather');
    await button(features, 'Apply').click();
    await expectText(page.getByRole('status'), 'Winter is on');

    await page.bringToFront();
    await until(async () => String(await floorOf(page)) === '197,216,232', 'snow on the floor');
    await page.keyboard.press('e');
    await expectText(abilities, /Blizzard\s+\d\.\d s/);
    const imp = () => server.read(`${MATCH}/actors/imp-1/ability-system`);
    await until(async () => (await imp()).attributes.Health.current < 60, 'the blizzard to hurt');

    await server.post('/v1/features/Winter/deactivate');
    await expectText(abilities, /Stun\s+Space$/);
  });

  it('plays by touch on a phone, and leaves when its tab closes', async () => {
    await quietMatch(server);
    const page = await join(await open(server, 'play', PHONE));
    await expectAccessible(page);
    await button(page, 'Poison').tap();
    const box = await page.locator('canvas').boundingBox();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    await page.touchscreen.tap(x + 60, y);
    await expectText(page.getByRole('region', { name: 'Match' }), /Score\s+1/);

    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x, y });
    await touch('touchMove', { x: x - 50, y });
    await until(async () => (await bodyOf(server)).velocity.x < 0, 'the drag to steer');
    await touch('touchEnd');
    await until(async () => (await bodyOf(server)).velocity.x === 0, 'a stop');

    await page.close();
    await until(async () => !(await bodyOf(server)), 'the body to go');
  });

  it('clears away an abandoned body, and does not bring back a match that was deleted', async () => {
    await quietMatch(server);
    await run(server, { type: 'spawnActor', id: 'abandoned', class: 'Mage' });
    const page = await join(await open(server, 'play'));
    await until(async () => (await bodyOf(server)).id !== 'abandoned', 'the body to go');
    expect((await actorsOf(server, 'BrawlPlayer'))[0].lifespan).toBeGreaterThan(60);

    await server.delete(MATCH);
    await expectText(page.getByRole('alert'), 'The match is over');
    expect((await server.read('/v1/worlds')).items).toEqual([]);
  });

  it('tells a viewer why it cannot play', async () => {
    const { key } = (await server.post('/v1/keys', { name: 'wall', role: 'viewer' })).body;
    const page = await open(server, 'play', { key });
    await expectText(
      page.getByRole('main'),
      'This needs the role server. Your key "wall" has the role viewer.',
    );
    expect(await button(page, 'Play Brawl').isDisabled()).toBe(true);
    await expectAccessible(page);
  });

  it('makes the match, and joins a new one after a restart', async () => {
    const fragile = await startServer();
    const page = await join(await open(fragile, 'play', { expectedErrors: CONNECTION_ERRORS }));
    // A server that stops in good order says more than one that is killed, and none of it ends the play.
    await fragile.stop();
    await restartInPlace(fragile, () => expectText(page.getByRole('status'), 'Waiting for the server'));

    await until(async () => (await bodyOf(fragile))?.playerState, 'a new player');
    const players = await actorsOf(fragile, 'BrawlPlayer');
    expect(players).toHaveLength(1);
    await expectText(page.getByRole('main'), players[0].id);
    // A held key repeats, which is how a page that has only just resumed hears of it.
    await until(async () => {
      await page.keyboard.down('a');
      return (await bodyOf(fragile))?.velocity.x < 0;
    }, 'the keys to work again');
  });

  it('says what a project lacks, and plays any that describes itself', async () => {
    const bare = await startServer({ files: gameFiles({ experiences: { Plain: {} } }) });
    const page = await open(bare, 'play');
    await expectText(page.getByRole('main'), 'This project has nothing to play yet');
    await expectAccessible(page);

    const widgets = [
      { widget: 'Scene' },
      { widget: 'Counter', properties: { label: MARKUP, attribute: 'Laps' } },
    ];
    const actions = [{ type: 'AddWidgets', actorClass: 'PlayerState', widgets }];
    const race = await startServer({ files: gameFiles({ experiences: { Race: { actions } } }) });
    const other = await join(await open(race, 'play'), 'Play Race');
    await expectText(other.getByRole('term'), MARKUP);
  });
});
