import { expect } from 'vitest';
import { until, type Json, type TestServer } from '../support/server.js';
import { createWorld, gameFiles, spawns, type TestWorld } from '../support/worlds.js';
import { detailOf, flood, taken, times, type Group } from './case.js';

/** Ends the worlds of the case before, so that they count against nothing. */
async function fresh(server: TestServer, settings: object = {}): Promise<TestWorld> {
  for (const { id } of (await server.read('/v1/worlds')).items) await server.delete(`/v1/worlds/${id}`);
  return createWorld(server, 'w', { durable: false, ...settings });
}

/** Runs commands in batches that any case allows, and gives the words of those that were refused. */
async function refusalsOf(world: TestWorld, commands: object[]): Promise<string[]> {
  const results: Json[] = [];
  for (let start = 0; start < commands.length; start += 100)
    results.push(...(await world.batch(commands.slice(start, start + 100))).body.results);
  return results.flatMap(({ error }) => error?.detail ?? []);
}

/** For a limit on how many of something a world has, where each command adds one. */
const counted = (limit: number, ...kinds: object[]) => {
  const fill = async (server: TestServer, count: number) => {
    const world = await fresh(server);
    await world.spawn('me');
    return refusalsOf(
      world,
      kinds.flatMap((command) => times(count, () => command)),
    );
  };
  return {
    limit,
    within: async (server: TestServer) => expect(await fill(server, limit)).toEqual([]),
    async refused(server: TestServer) {
      const refusals = await fill(server, 1000);
      expect(refusals).toHaveLength(kinds.length * (1000 - limit));
      return refusals[0]!;
    },
  };
};

const SEARCH = { type: 'requestTargets', source: 'me', tasks: [], mode: 'Async' };

async function eventsAfter(server: TestServer, type: string, commands: object[]): Promise<Json[]> {
  const world = await fresh(server);
  await world.spawn('me');
  expect(await refusalsOf(world, commands)).toEqual([]);
  return world.events({ types: type });
}

const searchedInATick = async (server: TestServer, count: number) =>
  (
    await eventsAfter(server, 'targeting.completed', [
      ...times(count, () => SEARCH),
      { type: 'step', seconds: 0.04 },
    ])
  ).length;

const cutShort = (server: TestServer, ability: string) =>
  eventsAfter(server, 'world.limit-exceeded', [
    { type: 'grantAbility', actor: 'me', ability },
    { type: 'activateAbility', actor: 'me', ability },
  ]);

/** Each tick is one unit of work, and its one mover another. */
async function stepTicks(server: TestServer, ticks: number) {
  const world = await fresh(server, { tickRate: 1 });
  await world.spawn('me', 'Hero', { velocity: { x: 1 } });
  return world.post('/step', { seconds: ticks });
}

async function spawnAt(server: TestServer, x: number) {
  return (await fresh(server)).post('/actors', { class: 'Hero', location: { x } });
}

async function recordingAfter(server: TestServer, actors: number): Promise<Json> {
  const world = await fresh(server, { record: true });
  await refusalsOf(world, spawns(actors));
  return world.read('/recording');
}

async function recordingsLeftOf(server: TestServer, count: number): Promise<number> {
  const ids = times(count, (index) => `ended${index}`);
  await (await fresh(server)).delete();
  for (const id of ids) await (await createWorld(server, id, { record: true })).delete();
  const replies = await Promise.all(ids.map((id) => server.get(`/v1/worlds/${id}/recording`)));
  return replies.filter(({ status }) => status === 200).length;
}

const repeating = (count: number) => ({ steps: [{ type: 'Repeat', count, steps: [{ type: 'Commit' }] }] });

export const WORLDS: Group = {
  files: gameFiles({
    actorClasses: { Hero: { extends: 'Character', abilitySystem: {} } },
    componentClasses: { Hat: {} },
    abilities: { Brief: repeating(40), Endless: repeating(10_000) },
  }),
  cases: {
    maxWorlds: {
      limit: 3,
      within: (server, limit) => taken(...times(limit, () => server.post('/v1/worlds'))),
      refused: (server) => flood(100, () => server.post('/v1/worlds')),
    },
    maxBatchCommands: {
      limit: 100,
      within: async (server, limit) => taken((await fresh(server)).batch(spawns(limit))),
      refused: async (server) => detailOf((await fresh(server)).batch(spawns(70_000))),
    },
    maxActors: {
      limit: 200,
      within: async (server, limit) =>
        expect(await refusalsOf(await fresh(server), spawns(limit))).toEqual([]),
      refused: async (server) => (await refusalsOf(await fresh(server), spawns(2000)))[0]!,
    },
    maxRegistrations: counted(
      5,
      { type: 'addExtensionHandler', actorClass: 'Hero' },
      { type: 'addComponentRequest', actorClass: 'Hero', componentClass: 'Hat' },
    ),
    maxTargetingHandles: counted(50, SEARCH),
    maxTargetingWork: {
      limit: 5,
      within: async (server, limit) => expect(await searchedInATick(server, limit)).toBe(limit),
      shed: async (server, limit) => expect(await searchedInATick(server, 50)).toBe(limit),
    },
    maxCommandWork: {
      limit: 100,
      within: async (server) => expect(await cutShort(server, 'Brief')).toEqual([]),
      shed: async (server, limit) =>
        expect(await cutShort(server, 'Endless')).toMatchObject([{ data: { limit } }]),
    },
    maxStepWork: {
      limit: 1000,
      within: (server, limit) => taken(stepTicks(server, limit / 2)),
      refused: (server) => detailOf(stepTicks(server, 1e9), 'step_limit'),
    },
    maxCoordinate: {
      limit: 5000,
      within: (server, limit) => taken(spawnAt(server, limit)),
      refused: (server) => detailOf(spawnAt(server, 1e8), 'invalid_request'),
    },
    maxRecordingBytes: {
      limit: 20_000,
      within: async (server) => expect((await recordingAfter(server, 5)).truncated).toBe(false),
      async shed(server, limit) {
        const { truncated, steps } = await recordingAfter(server, 200);
        expect([truncated, JSON.stringify(steps).length <= limit * 1.01]).toEqual([true, true]);
      },
    },
    maxEndedRecordings: {
      limit: 2,
      within: async (server, limit) => expect(await recordingsLeftOf(server, limit)).toBe(limit),
      shed: async (server, limit) => expect(await recordingsLeftOf(server, 10)).toBe(limit),
    },
    maxStallSeconds: {
      limit: 2,
      within: async (server) => taken((await fresh(server)).spawn('me')),
      refused: async (server) => detailOf((await fresh(server)).spawn('me', 'Spinner'), 'world_stopped'),
    },
    maxWorkers: {
      limit: 1,
      within: async (server) => taken((await fresh(server)).spawn('me')),
      async shed(server) {
        // Worlds share the thread, so its end takes with it one that did nothing, and is not stored.
        const [quitter, neighbour] = [
          await fresh(server),
          await createWorld(server, 'next', { durable: false }),
        ];
        await quitter.spawn('me', 'Quitter');
        await until(async () => (await neighbour.get()).status === 404);
      },
    },
  },
};

/** An effect that ticks each millisecond. */
async function stepHumming(server: TestServer, ticks: number) {
  const world = await fresh(server);
  await world.spawn('me');
  expect(await refusalsOf(world, [{ type: 'applyEffect', actor: 'me', effect: 'Hum' }])).toEqual([]);
  return world.post('/step', { seconds: ticks / 1000 });
}

/** Apart from the others, since it needs a high `--max-step-work`. */
export const STEPS: Group = {
  files: gameFiles({
    actorClasses: { Hero: { extends: 'Character', abilitySystem: {} } },
    effects: { Hum: { duration: 'Infinite', period: 0.001 } },
  }),
  cases: {
    maxOversizedStepWork: {
      limit: 1000,
      within: (server, limit) => taken(stepHumming(server, 5 * limit)),
      refused: (server) => detailOf(stepHumming(server, 1e9), 'step_limit'),
    },
  },
};
