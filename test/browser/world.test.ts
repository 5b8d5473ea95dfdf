import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { sharedServer, startServer } from '../support/server.js';
import { PATIENCE_MS } from '../support/until.js';
import { createWorld, gameFiles } from '../support/worlds.js';
import {
  CONNECTION_ERRORS,
  describeInBrowser,
  expectAccessible,
  expectText,
  MARKUP,
  restartInPlace,
} from './browser.js';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const group = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole('radio', { name, exact: true }).check();
const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: PATIENCE_MS });

/** A fitted map of one small actor shows 1,200 cm in seven eighths of its height, round that actor. */
async function mapOf(page: Page) {
  const canvas = page.getByRole('application');
  const { x, y, width, height } = (await canvas.boundingBox())!;
  const scale = (height * 7) / 8 / 1200;
  const at = (across: number, down: number) =>
    [x + width / 2 + across * scale, y + height / 2 + down * scale] as const;
  const drag = async (from: readonly [number, number], to: readonly [number, number]) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up();
  };
  const colourAt = (across: number, down: number) =>
    canvas.evaluate(
      (element, [left, top]) =>
        Array.from(element.getContext('2d').getImageData(left, top, 1, 1).data.slice(0, 3)),
      [width / 2 + across * scale, height / 2 + down * scale],
    );
  return { canvas, at, drag, colourAt };
}

describeInBrowser('the World page', (open) => {
  const server = sharedServer();

  it('makes a world, then spawns, drags and destroys an actor, and deletes the world', async () => {
    const page = await open(server, 'world', { expectedErrors: /status of 4(00|22)/ });
    await expectText(page.getByRole('main'), 'There is no world yet');
    await button(page, 'New world').click();
    await page.getByLabel('Experience').selectOption('Deathmatch');
    await page.getByLabel('Id', { exact: true }).fill('no spaces');
    await button(page, 'Make it').click();
    await expectText(page.getByRole('dialog').getByRole('alert'), 'An id is 1 to 128 letters');
    await page.getByLabel('Id', { exact: true }).fill('yard');
    await button(page, 'Make it').click();
    await expectText(page.getByRole('main'), /Manual clock\s+Deathmatch[^]*Nobody is here/);

    const { canvas, at, drag, colourAt } = await mapOf(page);
    const location = async () => (await server.read('/v1/worlds/yard/actors/ada')).location;
    const near = (x: number, y: number) => ({
      x: expect.closeTo(x, -1.3),
      y: expect.closeTo(y, -1.3),
      z: 25,
    });
    await page.mouse.dblclick(...at(300, -100));
    await page.getByLabel('Id', { exact: true }).fill('ada');
    await page.getByLabel('Z', { exact: true }).fill('25');
    await button(page, 'Spawn it').click();
    await expectText(page.getByRole('region', { name: 'ada' }), /Class\s+Hero/);
    expect(await location()).toEqual(near(300, -100));

    await drag(at(300, -100), at(-250, 130));
    await eventually(location).toEqual(near(-250, 130));
    await eventually(() => colourAt(-260, 115)).not.toEqual([255, 255, 255]);
    // After a pan the actor is elsewhere on the screen, and where it was in the world.
    await drag(at(400, 400), at(500, 300));
    await page.mouse.click(...at(-250, 130));
    await expectText(page.getByRole('region', { name: 'Inspector' }), 'No actor is selected');
    await page.mouse.click(...at(-150, 30));
    await page.getByRole('region', { name: 'ada' }).waitFor();
    await canvas.press('Shift+ArrowRight');
    await eventually(location).toEqual(near(-150, 130));
    await button(page, 'Zoom out').click({ clickCount: 3 });
    await expectText(page.getByRole('region', { name: 'Map' }), 'Grid 5 m');
    await canvas.press('0');
    await expectText(page.getByRole('region', { name: 'Map' }), 'Grid 2 m');

    await button(page, 'Destroy').click();
    await button(page, 'Destroy it').click();
    await expectText(page.getByRole('region', { name: 'Actors' }), 'Nobody is here');
    await button(page, 'Delete').click();
    await button(page, 'Delete it').click();
    await expectText(page.getByRole('main'), 'There is no world yet');
  });

  it('says why of components, init states, attributes and abilities, and plots the steps', async () => {
    const world = await createWorld(server, 'duel', { experience: 'SnowballFight' });
    const { pawn } = (await world.post('/players', { id: 'ada', facts: { [MARKUP]: true } })).body;
    await world.post(`/actors/${pawn}/effects`, { effect: 'Poison' });
    await world.post('/step', { seconds: 1 });
    const page = await open(server, 'world?id=duel&actor=ada', { expectedErrors: /status of 4(00|09|22)/ });

    await page.getByRole('radio', { name: 'ada ArenaPlayer' }).press('ArrowDown');
    await expectText(
      group(page, 'Components'),
      /HeroInput\s+Built into Hero[^]*SnowTrail\s+Added by the feature Winter/,
    );
    await expectText(group(page, 'Details'), MARKUP);
    await expectText(group(page, 'Init states'), /PawnExtension\s+Spawned\s+The fact PawnData must be true/);
    await expectAccessible(page);
    await button(page, 'Edit').click();
    await page.getByLabel('Facts').fill('PawnData, Controller');
    await button(page, 'Save').click();
    await expectText(group(page, 'Init states'), /PawnExtension\s+GameplayReady/);

    await tab(page, 'Attributes');
    await page.getByRole('button', { name: /^MoveSpeed/ }).click();
    await page.getByLabel('Effect', { exact: true }).selectOption('Chill');
    await button(page, 'Apply').click();
    await expectText(page.getByLabel('Why MoveSpeed'), /600\s+Chill.*MultiplyAdditive\s+× 0.5\s+Now.*\s+300/);
    await expectText(group(page, 'Tags'), 'Status.Poisoned');
    await page.getByLabel('Seconds to step').fill('-1');
    await button(page, 'Step').click();
    await expectText(page.getByRole('region', { name: 'Map' }).getByRole('alert'), 'seconds');
    await page.getByLabel('Seconds to step').fill('2');
    await button(page, 'Step').click();
    await expectText(group(page, 'Effects'), /Poison\s+2.0 s left/);
    // The first point of damage was before the page was opened.
    await page.getByRole('img', { name: 'Health from 100 to 94, MoveSpeed from 600 to 300' }).waitFor();
    await button(page, 'Tick').click();
    await expectText(page.getByRole('timer'), '3.033 s');
    await expectAccessible(page);

    await tab(page, 'Abilities');
    const fireball = page.getByRole('listitem', { name: 'Fireball' });
    await expectText(fireball, /Ready[^]*Granted by the class ArenaPlayer/);
    await expectText(page.getByRole('listitem', { name: 'Snowball' }), 'Granted by the feature Winter');
    await world.batch([
      ...['Stun', 'FireballCooldown'].map((effect) => ({ type: 'applyEffect', actor: pawn, effect })),
      { type: 'setAttribute', actor: pawn, attribute: 'Mana', base: 0 },
    ]);
    for (const reason of [/Status.Stunned/, /Cooldown:.*2 s/, /Cost:.*Mana/])
      await expectText(fireball, reason);
    await button(page, 'Activate Fireball').click();
    await expectText(fireball.getByRole('alert'), 'activation_refused');
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 360, height: 700 });
    await expectAccessible(page);
  });

  it('draws a preset, says what it filtered out, and follows the world', async () => {
    const world = await createWorld(server, 'range');
    await world.spawn('ada', 'Hero', { team: 1 });
    const page = await open(server, 'world?id=range&actor=ada&tab=targeting');
    await button(page, 'Draw').waitFor();
    const { colourAt } = await mapOf(page);
    await page.getByLabel('Preset').selectOption('Blast');
    await button(page, 'Draw').click();
    // Its radius is 300.
    await eventually(() => colourAt(-190, -170)).not.toEqual([255, 255, 255]);
    expect(await colourAt(-250, -240)).toEqual([255, 255, 255]);

    await world.spawn('al', 'Hero', { team: 1, location: { y: 150 } });
    await world.spawn('bo', 'Hero', { team: 2, location: { x: 250 } });
    await world.spawn('wall', 'Wall', { location: { x: 150 } });
    await expectText(
      group(page, 'Filtered out'),
      /bo\s+FilterObstacle\s+wall is in the way[^]*al\s+FilterTeam\s+It is Friendly/,
    );
    await server.delete(`${world.path}/actors/wall`);
    await expectText(group(page, 'Selected'), /1\s+bo\s+250 cm/);
    await expectAccessible(page);
    await button(page, 'Clear').click();
    await eventually(() => colourAt(-190, -170)).toEqual([255, 255, 255]);
  });

  it('shows why a world stopped, reloads it, outlasts a restart, and lets a viewer only look', async () => {
    const look = { shape: 'Circle', radius: 100, color: '#ff8000' };
    const files = gameFiles({
      actorClasses: { [MARKUP]: { components: ['Paint'] } },
      componentClasses: { Paint: { properties: { look } } },
    });
    const fragile = await startServer({ files, key: 'an-admin-key-for-the-world-page' });
    const world = await createWorld(fragile, 'kept');
    await createWorld(fragile, 'lost', { durable: false });
    await world.spawn('ada', MARKUP);
    const expectedErrors = new RegExp(`${CONNECTION_ERRORS.source}|status of 409`);
    const page = await open(fragile, 'world?id=kept', { expectedErrors });
    const actors = page.getByRole('region', { name: 'Actors' });
    await expectText(actors, MARKUP);

    await world.spawn('bad', 'Thrower');
    await expectText(page.getByRole('main'), /kept has stopped[^]*told to throw/);
    await expectAccessible(page);
    await button(page, 'Reload').click();
    await expectText(actors, 'ada');

    await restartInPlace(fragile, () => expectText(page.getByRole('status'), 'The connection is lost'));
    await world.spawn('bo', 'Hero');
    await expectText(actors, /ada[^]*bo/);
    await eventually(() => page.getByLabel('Showing').locator('option').allInnerTexts()).toEqual(['kept']);

    const { key } = (await fragile.post('/v1/keys', { name: 'wall', role: 'viewer' })).body;
    const watching = await open(fragile, 'world?id=kept&actor=ada', { key });
    for (const name of ['New world', 'Delete', 'Tick', 'Step', 'Spawn', 'Edit', 'Destroy'])
      expect(await button(watching, name).getAttribute('title')).toContain('This needs the role server');
    const { at, drag, colourAt } = await mapOf(watching);
    await drag(at(50, 0), at(350, 0));
    await eventually(() => colourAt(340, 40)).toEqual([255, 128, 0]);
    expect((await world.read('/actors/ada')).location).toEqual({ x: 0, y: 0, z: 0 });
  });
});
