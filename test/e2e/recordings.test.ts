import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { featureFiles, tempProject } from '../fixtures/temp-project.js';
import { Program } from '../support/program.js';
import { startServer, until, type Json, type TestServer } from '../support/server.js';
import { createWorld, gameFiles, giving, spawns, type TestWorld } from '../support/worlds.js';

const DUEL = [
  { type: 'spawnActor', id: 'ada', class: 'ArenaPlayer', team: 1 },
  { type: 'spawnActor', id: 'bo', class: 'ArenaPlayer', team: 2 },
  { type: 'spawnActor', id: 'ada-hero', class: 'Hero', playerState: 'ada', team: 1 },
  { type: 'spawnActor', id: 'bo-hero', class: 'Hero', playerState: 'bo', team: 2, location: { x: 400 } },
  { type: 'moveActor', actor: 'bo-hero', direction: { y: 1 } },
  { type: 'applyEffect', actor: 'bo', effect: 'Poison', source: 'ada' },
  { type: 'activateAbility', actor: 'ada', ability: 'Fireball', location: { x: 400, y: 300 } },
  { type: 'destroyActor', actor: 'nobody' },
  { type: 'nonsense' },
];

async function runReplay(recording: unknown, args: string[] = []) {
  const file = join(tempProject({}), 'recording.json');
  writeFileSync(file, typeof recording === 'string' ? recording : JSON.stringify(recording));
  const program = new Program(['replay', file, ...args]);
  return { status: await program.exited, stdout: program.stdout, stderr: program.stderr };
}

async function replayed(recording: Json, project?: string) {
  const { stdout } = await runReplay(recording, ['--json', ...(project ? ['--project', project] : [])]);
  return JSON.parse(stdout);
}

const kinds = ({ steps }: Json) => steps.map(({ kind }: Json) => kind);
const eventsOf = ({ steps }: Json) => steps.flatMap(({ outcome }: Json) => outcome.events ?? []);
const reach = (world: TestWorld, time: number) =>
  until(async () => (await world.read()).time > time, `${time} s`);

async function switchFeature(server: TestServer, feature: string, verb: string) {
  expect((await server.post(`/v1/features/${feature}/${verb}`)).status).toBe(200);
}

test('a manual world replays, with its refusals, features and experiences, and holds every event', async () => {
  const server = await startServer();
  const world = await createWorld(server, 'duel', { record: true, experience: 'Deathmatch' });
  await world.batch(DUEL);
  await world.post('/step', { seconds: 1.25 });
  await switchFeature(server, 'Winter', 'activate');
  await world.post('/actors/ada/abilities/Snowball/activate', { targets: ['bo'] });
  await world.post('/step', { seconds: 2 });
  await switchFeature(server, 'Winter', 'unload');
  await world.choose('SnowballFight');
  await world.post('/step', { seconds: 100 });

  const recording = await world.read('/recording');
  const heard = (await world.events({ limit: '10000' })).map(({ type, time, data }) => ({
    type,
    time,
    data,
  }));
  expect(eventsOf(recording)).toEqual(heard);
  expect(await replayed(recording)).toMatchObject({
    ok: true,
    commands: DUEL.length + 6,
    events: heard.length,
    time: 103.25,
    contentDifferences: [],
  });
});

test('a realtime world replays, whenever its commands and features came', async () => {
  const server = await startServer();
  const world = await createWorld(server, 'live', { record: true, clock: 'Realtime', tickRate: 200 });
  await world.batch(DUEL);
  for (let turn = 0; turn < 6; turn += 1) {
    await Promise.all([
      world.post('/actors/ada-hero/move', { direction: { x: Math.cos(turn), y: Math.sin(turn) } }),
      switchFeature(server, 'Winter', turn % 2 ? 'deactivate' : 'activate'),
      world.choose(turn % 3 ? 'Deathmatch' : 'SnowballFight'),
      world.get('/actors/ada/abilities/Fireball/can-activate'),
    ]);
  }
  await reach(world, (await world.read()).time + 1.2);
  await world.delete();

  const recording = await world.read('/recording');
  expect(kinds(recording)).toEqual(expect.arrayContaining(['clock', 'features', 'resume']));
  expect(recording.steps.some(({ outcome }: Json) => outcome.moved?.['bo-hero']?.y > 500)).toBe(true);
  expect(await replayed(recording)).toMatchObject({ ok: true, steps: recording.steps.length });
});

test("a player's session replays, with what its token was not allowed", async () => {
  const server = await startServer();
  const world = await createWorld(server, 'brawl', { record: true, clock: 'Realtime', experience: 'Brawl' });
  const { pawn, token } = (await world.post('/players', { id: 'ada' })).body;
  const send = async (path: string, body: object) =>
    (await world.post(path, body, { authorization: `Bearer ${token}` })).status;
  const statuses = [
    await send(`/actors/${pawn}/move`, { direction: { x: 1, y: 1 } }),
    await send('/actors/ada/abilities/HurlFireball/activate', { location: { x: 900 }, predictionKey: 1 }),
    await send('/actors/ada/abilities/Fall/activate', {}),
    await send('/actors/shaman/input', { input: 'Input.Fire', action: 'Press' }),
  ];
  await switchFeature(server, 'Winter', 'activate');
  await reach(world, (await world.read()).time + 1.2);

  const recording = await world.read('/recording');
  expect(statuses).toEqual([200, 200, 409, 403]);
  expect(JSON.stringify(recording)).not.toContain(token);
  expect(await replayed(recording)).toMatchObject({ ok: true, commands: 6, contentDifferences: [] });
});

test('changed content is named, and so is the first thing that goes otherwise', async () => {
  const rules = (damage: number, speed: number) => ({
    'Content/Game.gameplay.yaml': {
      attributeSets: { Vitals: { attributes: { Health: { initial: 100 } } } },
      effects: {
        Bleed: {
          duration: 9,
          period: 2,
          executeOnApplication: false,
          modifiers: [{ attribute: 'Health', magnitude: -damage }],
        },
      },
      actorClasses: {
        Hero: { moveSpeed: 100, abilitySystem: { attributeSets: ['Vitals'] } },
        Cart: { moveSpeed: speed },
      },
    },
    'Source/gameplay.js': `export default () => ${speed};`,
  });
  const server = await startServer({ files: rules(5, 100) });
  const world = await createWorld(server, 'lab', { record: true });
  await world.spawn('ada');
  await world.post('/actors/ada/effects', { effect: 'Bleed' });
  await world.post('/step', { seconds: 5 });
  const recording = await world.read('/recording');

  const nerfed = await runReplay(recording, ['--project', tempProject(rules(4, 100))]);
  expect(nerfed.status).toBe(1);
  expect(nerfed.stdout).toMatch(
    /^The content differs.*\n {2}The definitions of base content have changed.\nlab diverges at step \d+ \(command\), at 2 s, in events\[0\].data.base:\n.*"step".*\n {2}expected .*"base":95.*\n {2}actual .*"base":96/,
  );
  expect(await replayed(recording, tempProject(rules(5, 200)))).toMatchObject({
    ok: true,
    contentDifferences: [
      'The code of base content has changed.',
      'The definitions of base content have changed.',
    ],
  });
  expect((await runReplay(recording)).stderr).toContain('Name your own with --project');
});

test("a feature's scope is judged by the recorded world's labels", async () => {
  const server = await startServer();
  const world = await createWorld(server, 'north', { record: true, labels: { region: 'eu' } });
  const features = [];
  for (const region of ['eu', 'us']) {
    await server.post('/v1/changes', { targets: { Winter: 'Active' }, scope: { labels: { region } } });
    features.push(await world.features());
  }

  expect(features).toEqual([['ArenaCore', 'Weather', 'Winter'], ['ArenaCore']]);
  expect(await replayed(await world.read('/recording'))).toMatchObject({ ok: true });
});

test('movement that goes otherwise is found, though it makes no event', async () => {
  const server = await startServer();
  const world = await createWorld(server, 'lab', { record: true });
  await world.spawn('ada', 'Hero', { velocity: { x: 300 } });
  await world.post('/step', { seconds: 0.5 });
  const recording = await world.read('/recording');
  recording.steps.at(-1).outcome.moved.ada.x = 151;

  expect((await replayed(recording)).divergence).toMatchObject({
    path: 'moved.ada.x',
    expected: { x: 151 },
    actual: { x: 150 },
  });
});

test('a feature whose code is not loaded, or is loaded midway, is no difference', async () => {
  const files = {
    ...gameFiles(),
    ...featureFiles('Late', {
      data: giving('Hat', { actions: [{ type: 'Greet' }] }),
      code: 'export default ({ addAction }) => addAction({ name: "Greet", apply() {} });',
      descriptor: { BuiltInInitialFeatureState: 'Registered' },
    }),
  };
  const server = await startServer({ files });
  const world = await createWorld(server, 'lab', { record: true });
  await world.spawn('ada');
  await switchFeature(server, 'Late', 'activate');
  expect(await world.components('ada')).toEqual(['Hat']);

  expect(await replayed(await world.read('/recording'), server.project)).toMatchObject({
    ok: true,
    contentDifferences: [],
  });
});

test('it goes on over a throw, a reload and a restart, each time from a new snapshot', async () => {
  const server = await startServer({ files: gameFiles(), args: ['--max-actors', '2'] });
  const world = await createWorld(server, 'lab', { record: true });
  await world.spawn('ada');
  expect((await world.spawn('bad', 'Thrower')).status).toBe(409);
  await world.post('/reload');
  await world.spawn('bo');
  expect((await world.spawn('one-too-many')).status).toBe(413);
  await server.stop();
  await server.start();
  await world.post('/step', { seconds: 1 });

  const recording = await world.read('/recording');
  const loads = recording.steps.filter(({ kind }: Json) => kind === 'load');
  expect(loads.map(({ snapshot }: Json) => snapshot.records.actors?.length ?? 0)).toEqual([0, 1, 2]);
  expect(await replayed(recording, server.project)).toMatchObject({
    ok: true,
    commands: 5,
    thrown: [expect.stringContaining('told to throw')],
  });
});

test('at its bound it keeps its beginning, and the world goes on', async () => {
  const server = await startServer({ args: ['--max-recording-bytes', '20000'] });
  const world = await createWorld(server, 'crowd', { record: true });
  await world.batch(spawns(100));

  const recording = await world.read('/recording');
  expect([recording.truncated, (await world.read()).actorCount]).toEqual([true, 100]);
  expect(JSON.stringify(recording.steps).length).toBeLessThan(20_100);
  expect((await runReplay(recording)).stdout).toMatch(
    /replays as recorded: [1-9].*\nThe recording reached its bound/,
  );
});

test('it outlasts its world until a day has passed, a namesake is recorded, or too many have ended', async () => {
  const server = await startServer({ args: ['--max-ended-recordings', '2'] });
  const status = async (id: string) => (await server.get(`/v1/worlds/${id}/recording`)).status;
  await createWorld(server, 'plain');
  await createWorld(server, 'brief', { record: true, durable: false });
  for (const id of ['first', 'second', 'third'])
    await (await createWorld(server, id, { record: true, seed: 1 })).delete();
  expect(await Promise.all(['plain', 'first', 'second'].map(status))).toEqual([404, 404, 200]);

  const seedsOf = async (id: string) =>
    (await server.read(`/v1/worlds/${id}/recording`)).steps.flatMap(
      ({ snapshot }: Json) => snapshot?.header.settings.seed ?? [],
    );
  await server.post('/v1/worlds', { id: 'third', record: true, seed: 2, experience: 'Nothing' });
  expect(await seedsOf('third')).toEqual([1]);
  await createWorld(server, 'third', { record: true, seed: 3 });
  expect(await seedsOf('third')).toEqual([3]);

  await server.restart();
  expect((await server.read('/v1/worlds/brief/recording')).endedAt).toEqual(expect.any(String));
  await server.stop();
  const tomorrow = 'data:text/javascript,const{now}=Date;Date.now=()=>now()+864e5';
  await server.start({ env: { NODE_OPTIONS: `--import=${tomorrow}` } });
  expect(await Promise.all(['brief', 'second', 'third'].map(status))).toEqual([404, 404, 200]);
});

test.each([
  ['{"format": "gameplane-recording", "steps": [', /This is not whole JSON/],
  ['{"code": "not_found", "detail": "There is no recording."}', /This is a refusal: There is no recording/],
  ['[]', /This is no recording/],
  ['{"format": "gameplane-recording", "version": 2}', /version: This release reads recordings of version 1/],
])('the file %s is wrong use', async (text, message) => {
  expect(await runReplay(text)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});
