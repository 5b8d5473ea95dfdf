// `npm run screenshots` writes these to docs/images. Each is of the sample game on a real server.
import { it } from 'vitest';
import { runDemoFleet } from '../support/demo-fleet.js';
import { sharedServer } from '../support/server.js';
import { describeInBrowser, expectText } from './browser.js';

const pathOf = (name: string) => ({ path: `docs/images/${name}.png` });

describeInBrowser('screenshots', (open) => {
  const server = sharedServer();

  it('of a rollout on simulated agents', async () => {
    await runDemoFleet(server, '--agents', '160', '--failing', '2');
    await server.post('/v1/schedules', {
      id: 'autumn-weekends',
      targets: { Autumn: 'Active' },
      cron: '0 18 * 10 FRI',
      timeZone: 'Europe/Berlin',
      durationSeconds: 172_800,
    });
    await server.post('/v1/rollouts', {
      id: 'winter-launch',
      feature: 'Winter',
      waves: [{ scope: { labels: { ring: ['canary'] } } }, { scope: { percent: 60 }, soakSeconds: 600 }, {}],
      maxFailures: 5,
      reason: 'The season starts',
    });
    const page = await open(server, 'fleet', { colorScheme: 'dark' });
    await expectText(
      page.getByRole('region', { name: 'Rollouts' }),
      /60%[^]*\b[6-9]\d of \d+ confirmed[^]*1 failed/,
    );
    await page.screenshot(pathOf('fleet'));
  });

  it('of the features', async () => {
    await server.post('/v1/rollouts/winter-launch/abort');
    await server.post('/v1/features/Winter/activate');
    const page = await open(server, 'features/Winter');
    await expectText(page.getByRole('row'), 'Held by Winter');
    await page.screenshot(pathOf('features'));
  });
});
