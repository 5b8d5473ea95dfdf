import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterMeter } from './support/cluster-meter.js';
import { standingOf, startCluster } from './support/cluster.js';
import { openConnection } from './support/http-load.js';
import { expectCount } from './support/measure.js';
import { findPostgres, NO_POSTGRES } from './support/postgres.js';
import { prepareProbe } from './support/probed-server.js';
import { call } from './support/servers.js';
import { makeWorld, readActor, runBatch } from './support/worlds.js';

const AGENTS = 2000;
const FEATURES = ['ArenaCore', 'Shop', 'Weather', 'Winter'];
const REPORTS_A_SECOND = 500;
const [WORLDS, HEROES] = [120, 16];
const [COMMANDS, COMMANDS_A_SECOND] = [600, 200];
const ROUND_SECONDS = 3;
const CALLERS = 40;

export async function run(scope) {
  if (!findPostgres()) return { skipped: NO_POSTGRES };
  if (process.platform !== 'linux') return { skipped: 'It reads CPU time from /proc, which only Linux has.' };
  const { postgres, add } = await startCluster(scope, ['--max-workers', '1']);
  const addProbed = async () => {
    const { probeArgs, readHeaps } = prepareProbe(scope);
    return { ...(await add(probeArgs)), readHeaps };
  };
  const servers = { leader: await addProbed(), asked: await addProbed(), other: await addProbed() };
  // One on each process, to start its worker, which the probe waits for.
  for (const { url } of Object.values(servers)) await makeWorld(url, HEROES);
  const meter = new ClusterMeter(postgres, servers);
  return {
    title: 'what three processes and PostgreSQL spend, in µs of CPU and in bytes',
    rows: {
      'a second at rest': show(await meter.tare(ROUND_SECONDS)),
      ...(await measureAgents(scope, servers, meter)),
      ...(await measureWorlds(scope, servers, meter)),
    },
    checks: [],
  };
}

async function measureAgents(scope, { asked, other }, meter) {
  const callers = await connect(scope, asked, CALLERS);
  // Whole, as the SDK sends it.
  const reportOf = (winter) => ({
    bootId: 'boot-1',
    ttlSeconds: 3600,
    labels: { region: 'eu', ring: 'main' },
    features: Object.fromEntries(
      FEATURES.map((name) => [name, { state: name === 'Winter' ? winter : 'Registered' }]),
    ),
  });
  const reportAll = (winter, fleet = 'agent') =>
    pace(callers, AGENTS, REPORTS_A_SECOND, ({ send }, index) =>
      send('PUT', `/v1/agents/${fleet}-${index}`, reportOf(winter)),
    );
  let state = 'Registered';
  await reportAll(state);
  const heartbeat = await meter.measure(() => reportAll(state), AGENTS);
  const news = await meter.measure(
    () => reportAll((state = state === 'Loaded' ? 'Registered' : 'Loaded')),
    AGENTS,
  );
  const agentBytes = await growthOf([other], () => reportAll(state, 'more'));
  const { items } = JSON.parse(await call('GET', `${other.url}/v1/agents?limit=10000`));
  expectCount('agents on another process', items.length, AGENTS * 2);

  const { version } = JSON.parse(await call('GET', `${asked.url}/v1/agents/agent-0/desired`));
  const pollFor =
    (wait) =>
    ({ send }, index) =>
      send('GET', `/v1/agents/agent-${index}/desired?version=${version}&wait=${wait}`);
  const pollers = await connect(scope, asked, REPORTS_A_SECOND * 2);
  const poll = await meter.measure(() => pace(pollers, AGENTS, REPORTS_A_SECOND, pollFor(1)), AGENTS);
  let holders = [];
  const pollBytes = await growthOf([asked], async () => {
    holders = await connect(scope, asked, AGENTS);
    holders.forEach((holder, index) => void pollFor(300)(holder, index));
    await sleep(ROUND_SECONDS * 1000);
  });
  for (const { close } of [...pollers, ...holders]) close();
  return {
    'a heartbeat': show(heartbeat),
    'a report of news': show(news),
    'a long poll': show(poll),
    'heap, an agent': `${kilobytes(agentBytes / AGENTS)} on each process`,
    'heap, its poll': `${kilobytes(pollBytes / AGENTS)} on the process that holds it`,
  };
}

async function measureWorlds(scope, servers, meter) {
  const { asked, other } = servers;
  const [own, foreign, all] = [[], [], []];
  await meter.tare(ROUND_SECONDS);
  const worldBytes = await growthOf(Object.values(servers), async () => {
    while (all.length < WORLDS) {
      const world = await makeWorld(asked.url, HEROES, { clock: 'Realtime' });
      all.push(world);
      // Each of them had one world before.
      if ((await standingOf(asked)).worlds > own.length + 1) own.push(world);
      else if ((await standingOf(other)).worlds > foreign.length + 1) foreign.push(world);
    }
  });
  const measureWorldSecond = async () => {
    const {
      leader,
      asked: second,
      other: third,
      ...rest
    } = await meter.measure(() => sleep(ROUND_SECONDS * 1000));
    const whole = { owner: leader + second + third, ...rest };
    return Object.fromEntries(Object.entries(whole).map(([name, cost]) => [name, cost / WORLDS]));
  };
  const quiet = await measureWorldSecond();

  const walk = (x) =>
    Promise.all(
      all.map((world) =>
        runBatch(
          world,
          Array.from({ length: HEROES }, (_, hero) => ({
            type: 'updateActor',
            actor: `hero-${hero}`,
            velocity: { x, y: 0 },
          })),
        ),
      ),
    );
  const before = await readActor(all[0], 'hero-0');
  await walk(-100);
  const walking = await measureWorldSecond();
  await walk(0);
  if ((await readActor(all[0], 'hero-0')).location.x === before.location.x) throw new Error('Nobody walked');

  await meter.tare(ROUND_SECONDS);
  const callers = await connect(scope, asked, CALLERS);
  let sent = 0;
  const command = (worlds) => () =>
    pace(callers, COMMANDS, COMMANDS_A_SECOND, ({ send }, index) =>
      send('PATCH', `${new URL(worlds[index % worlds.length]).pathname}/actors/hero-0`, {
        location: { x: 0, y: (sent += 1) },
      }),
    );
  return {
    'heap, a world': `${kilobytes(worldBytes / WORLDS)} with ${HEROES} heroes, over all processes`,
    'quiet world, 1 s': show(quiet),
    'walking, 1 s': show(walking),
    'a command': show(await meter.measure(command(own), COMMANDS)),
    'one forwarded': `${show(await meter.measure(command(foreign), COMMANDS))} (other is the owner)`,
  };
}

async function connect(scope, { url }, count) {
  const connections = [];
  while (connections.length < count) connections.push(await openConnection(url));
  scope.defer(() => connections.forEach(({ close }) => close()));
  return connections;
}

/** Evenly spread, since requests that come together share their reads and commits, and so cost less. */
async function pace(callers, count, perSecond, ask) {
  const startedAtMs = performance.now();
  const keepAsking = async (caller, first) => {
    for (let index = first; index < count; index += callers.length) {
      await sleep(Math.max(0, startedAtMs + (index * 1000) / perSecond - performance.now()));
      await ask(caller, index);
    }
  };
  await Promise.all(callers.map(keepAsking));
}

async function growthOf(servers, work) {
  const liveBytes = async () => {
    const heaps = await Promise.all(servers.map(({ readHeaps }) => readHeaps()));
    return heaps.reduce((sum, { main, worker }) => sum + main + worker, 0);
  };
  const before = await liveBytes();
  await work();
  await sleep(1000);
  return (await liveBytes()) - before;
}

function show({ journal, wal, ...cpu }) {
  const times = Object.entries(cpu).map(([name, us]) => `${name} ${Math.round(us)}`);
  return `${times.join(', ')} µs; journal ${Math.round(journal)}, WAL ${Math.round(wal)} bytes`;
}

function kilobytes(bytes) {
  return `${(bytes / 1000).toFixed(1)} KB`;
}
