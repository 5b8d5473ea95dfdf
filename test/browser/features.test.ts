import { expect, it } from 'vitest';
import { plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, startServer } from '../support/server.js';
import {
  CONNECTION_ERRORS,
  describeInBrowser,
  expectAccessible,
  expectText,
  MARKUP,
  restartInPlace,
} from './browser.js';

const files = {
  ...probeCode(),
  ...plugins({
    Winter: { at: 'Registered', activates: ['Weather'] },
    Weather: { at: 'Registered' },
    Door: { probes: 1 },
    Shop: { at: 'Active', descriptor: { FriendlyName: MARKUP, Description: MARKUP } },
    Quests: { at: 'Loaded' },
  }),
};

const rowOf = (page, name) => page.getByRole('row', { name });
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

describeInBrowser('the Features page', (open) => {
  const server = sharedServer({ files, key: 'root-secret' });

  it('shows a plan before it moves a target, and offers to cascade when it is refused', async () => {
    const page = await open(server, 'features/winter', { expectedErrors: /status of 409/ });
    const plan = page.getByRole('group', { name: 'Plan' });
    await press(page, 'Activate');
    await expectText(plan, /Weather\s+Registered\s+to\s+Active\s+Winter\s+Registered\s+to\s+Active/);
    expect((await server.read('/v1/changes')).items).toEqual([]);
    await expectAccessible(page);
    await page.getByLabel('Reason').fill('The season starts');
    await page.keyboard.press('Enter');
    await expectText(rowOf(page, /^Weather/), /Active\s+Registered\s+Held by Winter/);
    expect((await server.read('/v1/changes')).items).toMatchObject([{ reason: 'The season starts' }]);

    await page
      .getByRole('region', { name: 'Dependencies' })
      .getByRole('link', { name: 'Weather Active' })
      .click();
    await press(page, 'Set the target to Installed');
    const refused = await server.put('/v1/features/Weather/target-state?dryRun', {
      targetState: 'Installed',
    });
    await expectText(plan.getByRole('alert'), refused.body.detail);
    expect(await page.getByRole('button', { name: 'Apply' }).isDisabled()).toBe(true);
    await page.getByLabel('Lower the features that need it too').check();
    await expectText(plan, /Winter\s+Active\s+to\s+Installed/);
    await press(page, 'Apply');
    await expectText(rowOf(page, /^Winter/), /Installed\s+Installed/);
  });

  it('marks the step that failed, and retries it without losing the scope', async () => {
    const mend = new Probe(server).fail('Door.1 onLoading');
    const scope = { labels: { region: ['eu, west'] }, percent: 25 };
    await server.post('/v1/features/Door/activate', { scope });
    const page = await open(server, 'features/Door', { colorScheme: 'dark' });
    const step = page.getByRole('list', { name: 'State ladder' }).locator('[aria-current]');
    await expectText(step, /Loading failed[^]*told to fail/);
    await expectAccessible(page);

    mend();
    await press(page, 'Retry');
    await press(page, 'Apply');
    await expectText(step, /^Active/);
    expect((await server.read('/v1/features/Door')).scope).toEqual(scope);

    await press(page, 'Change the scope');
    await page.getByLabel('Labels').fill('eu');
    await expectText(page.getByRole('alert'), '"eu" is not a label');
    await page.getByLabel('Labels').fill('region=eu|us');
    await press(page, 'Apply');
    await expectText(rowOf(page, /^Door/), 'For 25% of region=eu|us');
  });

  it('throws and lifts the kill switch on a phone, and shows markup as text', async () => {
    const page = await open(server, 'features', { viewport: { width: 360, height: 740 } });
    await rowOf(page, /^Shop/).waitFor();
    await expectAccessible(page);
    await rowOf(page, /^Shop/).click();
    await press(page, 'Kill switch');
    await page.keyboard.type(MARKUP);
    await page.keyboard.press('Enter');
    const detail = page.getByRole('region', { name: 'Shop' });
    await expectText(detail, /^Shop\s+Installed[^]*Killed by/);
    expect((await detail.innerText()).split(MARKUP)).toHaveLength(4);
    await expectAccessible(page);

    await press(page, 'Lift the kill switch');
    await press(page, 'Lift it');
    await expectText(detail, /^Shop\s+Active/);
  });

  it("disables what a viewer's key cannot do, and says why", async () => {
    const { key } = (await server.post('/v1/keys', { name: 'wall', role: 'viewer' })).body;
    const page = await open(server, 'features/Quests', { key });
    await page.getByRole('button', { name: 'Activate' }).press('Enter');

    await expectText(
      page.getByRole('status'),
      'This needs the role operator. Your key "wall" has the role viewer.',
    );
    expect(await page.getByRole('dialog').count()).toBe(0);
    expect(
      await page.getByRole('region', { name: 'Quests' }).getByRole('button', { disabled: false }).count(),
    ).toBe(0);
  });

  it('carries on through a restart with no reload, and sends nothing meanwhile', async () => {
    const fragile = await startServer({ files });
    const page = await open(fragile, 'features/Winter', { expectedErrors: CONNECTION_ERRORS });
    await rowOf(page, /^Winter/).waitFor();
    await page.evaluate('window.wasNotReloaded = true');

    await restartInPlace(fragile, async () => {
      await page.getByRole('button', { name: 'Activate', disabled: true }).waitFor();
      fragile.write(plugins({ Spring: {} }));
    });

    await rowOf(page, /^Spring/).waitFor();
    await press(page, 'Activate');
    await press(page, 'Apply');
    await expectText(rowOf(page, /^Winter/), /Active\s+Active/);
    expect(await page.evaluate('window.wasNotReloaded')).toBe(true);
  });
});
