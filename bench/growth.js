import { setTimeout as sleep } from 'node:timers/promises';
import {
  atMost,
  describe,
  expectCount,
  labelled,
  sampleInTurn,
  summarize,
  timeMs,
} from './support/measure.js';
import { startProbedServer } from './support/probed-server.js';
import { writeFeatures } from './support/projects.js';
import { Scope } from './support/scope.js';
import { call } from './support/servers.js';
import { Arrivals, subscribe } from './support/subscriber.js';
import { makeWorld, switchWinter } from './support/worlds.js';

const MOST_GROWTH = 12;
const AT_ONCE = 50;

/** For each thing: its usual number, and the work of bringing a fresh server to some number and using them all. */
const THINGS = {
  features: { usual: 100, work: addFeatures, hasOwnProject: true },
  worlds: { usual: 100, work: addWorlds },
  actors: { usual: 5000, work: addActors },
  subscribers: { usual: 500, work: addSubscribers },
  'stored events': { usual: 10_000, work: addEvents },
};

export async function run() {
  const [rows, checks] = [{}, []];
  for (const [name, thing] of Object.entries(THINGS)) {
    const side = (count) => () => Scope.around((scope) => measure(scope, thing, count));
    const { usual, tenfold } = await sampleInTurn(
      { usual: side(thing.usual), tenfold: side(10 * thing.usual) },
      { warmUp: 0, rounds: 3 },
    );
    for (const [cost, unit] of Object.entries({ time: 'ms', memory: 'MB' })) {
      const [few, many] = [usual, tenfold].map((samples) => summarize(samples.map((each) => each[cost])));
      rows[`${name}, ${cost}`] = `${describe(few, unit)}; ten times as many: ${describe(many, unit)}`;
      checks.push(labelled(`${name}, ${cost}`, atMost(many.median / few.median, MOST_GROWTH, 'x')));
    }
  }
  return { title: 'time and memory at the usual number of each thing, and at ten times that', rows, checks };
}

async function measure(scope, { work, hasOwnProject }, count) {
  const project = hasOwnProject && writeFeatures(scope.folder(), 1);
  const args = ['--max-workers', '1', '--max-history-events', '200000'];
  const { server, readHeaps } = await startProbedServer(
    scope,
    project ? [...args, '--project', project] : args,
  );
  // It starts the worker, whose own cost is no part of the growth.
  await call('POST', `${server}/v1/worlds`, { clock: 'Manual' });
  if (project) writeFeatures(project, count);
  const megabytes = async () => Object.values(await readHeaps()).reduce((sum, bytes) => sum + bytes) / 1e6;
  const before = await megabytes();
  const time = await timeMs(() => work(server, count, scope));
  return { time, memory: (await megabytes()) - before };
}

async function repeat(count, once) {
  for (let first = 0; first < count; first += AT_ONCE)
    await Promise.all(
      Array.from({ length: Math.min(AT_ONCE, count - first) }, (_, index) => once(first + index)),
    );
}

async function addFeatures(server, count) {
  await call('POST', `${server}/v1/project/rescan?wait=100`);
  const last = `${server}/v1/features/Feature${count - 1}`;
  while (JSON.parse(await call('GET', last)).state !== 'Active') await sleep(10);
  const { items } = JSON.parse(await call('GET', `${server}/v1/features?state=Active&limit=${count}`));
  expectCount('active features', items.length, count);
}

async function addWorlds(server, count) {
  let world;
  await repeat(count, async () => (world = await makeWorld(server, 10)));
  await switchWinter(server, world, 'activate');
}

async function addActors(server, count) {
  await switchWinter(server, await makeWorld(server, count), 'activate');
}

async function addSubscribers(server, count, scope) {
  const arrivals = new Arrivals(count);
  await repeat(count, async (index) => {
    const socket = await subscribe(server, { stream: 'control' }, (events) =>
      events.forEach(({ type }) => arrivals.hear(index, type)),
    );
    scope.defer(() => socket.terminate());
  });
  await arrivals.timeMs('observer.activated', () => call('POST', `${server}/v1/features/Shop/activate`));
}

/** Each change moves a scope, which stores two events. */
async function addEvents(server, count) {
  const { cursor: start } = JSON.parse(await call('GET', `${server}/v1/features`));
  await repeat(count / 2, (index) =>
    call('POST', `${server}/v1/features/Shop/activate`, { scope: { labels: { wave: [String(index)] } } }),
  );
  let read = 0;
  for (let after = start; ;) {
    const url = `${server}/v1/events?types=change.stored,feature.target-changed&after=${after}`;
    const { events, cursor } = JSON.parse(await call('GET', url));
    if (events.length === 0) return expectCount('events', read, count);
    [read, after] = [read + events.length, cursor];
  }
}
