import { poll, standingOf, startCluster } from './support/cluster.js';
import { atMost, describe, expectCount, labelled, summarize, timeMs } from './support/measure.js';
import { findPostgres, NO_POSTGRES } from './support/postgres.js';
import { call, send } from './support/servers.js';
import { makeWorld } from './support/worlds.js';

/** The shortest that is renewed at the default's pace. */
const LEASE_SECONDS = 5;
const HEROES = 100;
const ROUNDS = 5;
const SIGNALS = ['SIGSTOP', 'SIGKILL', 'SIGTERM'];

export async function run(scope) {
  if (!findPostgres()) return { skipped: NO_POSTGRES };
  const { add } = await startCluster(scope, ['--lease-seconds', String(LEASE_SECONDS)]);
  // Whichever process is alone has both the lead and the world, so each heir is the next victim.
  let victim = await add();
  const world = new URL(await makeWorld(victim.url, HEROES, { clock: 'Realtime' })).pathname;
  const samples = Object.fromEntries(SIGNALS.map((signal) => [signal, { lead: [], world: [] }]));

  for (let count = 0; count < ROUNDS * SIGNALS.length; count += 1) {
    const [signal, heir] = [SIGNALS[count % SIGNALS.length], await add()];
    const { leads, worlds } = await standingOf(victim);
    if (!leads || worlds !== 1) throw new Error('The lead or the world moved before the signal');
    victim.child.kill(signal);
    const [leadMs, worldMs] = await Promise.all([
      timeMs(() => takeLead(heir, count % 2 === 0 ? 'Loaded' : 'Registered')),
      timeMs(() => takeWorld(heir, world)),
    ]);
    samples[signal].lead.push(leadMs);
    samples[signal].world.push(worldMs);
    const { items } = JSON.parse(await call('GET', `${heir.url}${world}/actors`));
    expectCount('actors after the takeover', items.length, HEROES + count + 1);
    victim.child.kill('SIGKILL');
    await victim.closed;
    victim = heir;
  }

  const series = SIGNALS.flatMap((signal) =>
    Object.entries(samples[signal]).map(([what, ms]) => ({ signal, label: `${signal}, ${what}`, ms })),
  );
  const slowest = ({ label, ms }) =>
    labelled(`${label}, slowest`, atMost(Math.max(...ms) / 1000 / LEASE_SECONDS, 1.5, 'x the lease'));
  return {
    title: `from a signal until another process has moved a feature, and stored a command (lease ${LEASE_SECONDS} s)`,
    rows: Object.fromEntries(series.map(({ label, ms }) => [label, describe(summarize(ms), 'ms')])),
    checks: series.filter(({ signal }) => signal !== 'SIGTERM').map(slowest),
  };
}

/** The list is asked first, or a leader that is stopping could do the work itself. */
async function takeLead(heir, targetState) {
  await poll('Taking the lead', async () => (await standingOf(heir)).leads);
  const url = `${heir.url}/v1/features/Winter/target-state?wait=60`;
  const { state } = JSON.parse(await call('PUT', url, { targetState }));
  if (state !== targetState) throw new Error(`Winter is still ${state}`);
}

async function takeWorld(heir, world) {
  await poll('Taking the world', async () => (await standingOf(heir)).worlds === 1);
  await poll('Loading the world', async () => {
    const { status, text } = await send('POST', `${heir.url}${world}/actors`, { class: 'Actor' });
    if (status !== 201 && status !== 503) throw new Error(`A spawn answered ${status}: ${text}`);
    return status === 201;
  });
}
