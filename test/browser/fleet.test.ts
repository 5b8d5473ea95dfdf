import { expect, it } from 'vitest';
import { runDemoFleet } from '../support/demo-fleet.js';
import { plugins } from '../support/probe.js';
import { sharedServer } from '../support/server.js';
import { describeInBrowser, expectAccessible, expectText, MARKUP } from './browser.js';

const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
const panel = (page, name) => page.getByRole('region', { name, exact: true });

describeInBrowser('the Fleet page', (open) => {
  const loaded = { at: 'Loaded' };
  const server = sharedServer({
    files: plugins({ Autumn: loaded, Shop: loaded, Spring: loaded, Winter: loaded }),
  });

  it('comes alive with simulated agents, whose failures are listed', async () => {
    const page = await open(server, 'fleet?feature=Spring');
    await expectText(panel(page, 'Agents'), 'No agent has reported');
    const fleet = await runDemoFleet(server, '--agents', '14', '--failing', '1', '--step-ms', '0');
    await expectText(page.getByRole('main'), /14 agents\s+14 simulated/);

    await server.post('/v1/features/Spring/activate');
    await expectText(panel(page, 'Spring on the fleet'), /13\s+active\s+1\s+failed[^]*asia\s+2 of 2 active/);
    await expectText(panel(page, 'Agents'), /simulated-us-14[^]*Simulated failure: Spring.pak/);
    await page.getByLabel('Group by').selectOption('ring');
    await expectText(panel(page, 'Spring on the fleet'), /canary\s+2 of 2 active\s+main\s+11 of 12 active/);
    await expectAccessible(page);

    expect(await fleet.signal('SIGINT')).toBe(0);
    await expectText(panel(page, 'Agents'), 'No agent has reported');
  });

  it('starts a rollout, follows its waves, and pauses, resumes and aborts it', async () => {
    const report = (id, Winter, labels?) =>
      server.put(`/v1/agents/${id}`, { labels, ttlSeconds: 600, features: { Winter } });
    await report('first', { state: 'Loaded' }, { ring: 'canary' });
    await report('second', { state: 'Loaded' }, { ring: MARKUP });
    await report('silent', { state: 'Loaded' }, { ring: 'main' });
    const page = await open(server, 'fleet', {
      colorScheme: 'dark',
      viewport: { width: 360, height: 740 },
      expectedErrors: /status of 400/,
    });
    const [rollouts, firstWave] = [panel(page, 'Rollouts'), page.getByRole('group', { name: 'Wave 1' })];
    const wave = rollouts.locator('[aria-current]');

    await press(page, 'New rollout');
    await page.getByLabel('Feature', { exact: true }).selectOption('Winter');
    await press(page, 'Remove wave 2');
    await firstWave.getByLabel('Labels').fill('ring=canary');
    await firstWave.getByLabel('Soak').fill('0');
    await firstWave.getByLabel('Percent').fill('140');
    await page.getByLabel('Failures allowed').fill('1');
    await press(page, 'Start the rollout');
    await expectText(page.getByRole('dialog').getByRole('alert'), /percent[^]*invalid_request/);
    await expectAccessible(page);
    await firstWave.getByLabel('Percent').fill('');
    await press(page, 'Start the rollout');
    await expectText(wave, /ring=canary[^]*0 of 1 confirmed/);

    await press(rollouts, 'Pause');
    await expectText(rollouts, 'Paused');
    await report('first', { state: 'Active' });
    await expectText(wave, /ring=canary[^]*1 of 1 confirmed/);
    await press(rollouts, 'Resume');
    await expectText(wave, /everyone[^]*1 of 3 confirmed/);

    await report('second', { state: 'ErrorActivating', error: { code: 'crash', message: MARKUP } });
    for (const name of ['Agents', 'Rollouts', 'Winter on the fleet'])
      await expectText(panel(page, name), MARKUP);
    await expectAccessible(page);
    await press(rollouts, 'Abort');
    await press(page, 'Abort it');
    await expectText(rollouts, 'Aborted');
  });

  it('reverts a change, and offers to force it past a later one', async () => {
    const { id } = (await server.post('/v1/changes', { targets: { Shop: 'Active' }, reason: MARKUP })).body;
    await server.post('/v1/changes', { targets: { Shop: 'Registered' } });
    const page = await open(server, 'fleet', { expectedErrors: /status of 409/ });
    await expectText(panel(page, 'Audit trail'), MARKUP);

    await press(page, `Revert change ${id}`);
    await expectText(page.getByRole('alert'), 'changed_since');
    await page.getByLabel('in spite of the later changes').check();
    await expectText(page.getByRole('group', { name: 'Plan' }), /Shop\s+Registered\s+to\s+Loaded/);
    await press(page, 'Revert it');

    await expectText(panel(page, 'Audit trail'), `reverts #${id}`);
    expect((await server.read('/v1/features/Shop')).targetState).toBe('Loaded');
  });

  it("schedules a window in the browser's time zone, and deletes it", async () => {
    const page = await open(server, 'fleet?feature=Autumn', { timezoneId: 'Europe/Berlin' });
    await press(page, 'New schedule');
    await page.getByLabel('Start').fill('2090-10-01T18:00');
    await page.getByLabel('Lasts').fill('120');
    await expectAccessible(page);
    await press(page, 'Schedule it');

    await expectText(panel(page, 'Schedules'), /Autumn to Active[^]*1 Oct 2090, 18:00[^]*for 2 h/);
    const [{ id, nextAt }] = (await server.read('/v1/schedules')).items;
    expect(nextAt).toBe('2090-10-01T16:00:00.000Z');
    await press(page, `Delete the schedule ${id}`);
    await press(page, 'Delete it');
    await expectText(panel(page, 'Schedules'), 'Nothing is scheduled');
  });

  it("reads only the watched feature's reports", async () => {
    await server.put('/v1/agents/both', {
      features: { Shop: { state: 'Loaded' }, Autumn: { state: 'Loaded' } },
    });
    const page = await open(server, 'events');
    const read = page.waitForResponse(/\/v1\/agents\?/);
    await page.goto(`${server.url}/#/fleet?feature=Shop`);

    const { items } = await (await read).json();
    expect(Object.keys(items.find(({ id }) => id === 'both').features)).toEqual(['Shop']);
  });
});
