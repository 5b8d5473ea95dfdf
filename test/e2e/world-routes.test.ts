import { describe, expect, it } from 'vitest';
import { COMMANDS } from '../../src/engine/world/commands.js';
import { exampleOf, successStatus } from '../../src/protocol/route.js';
import { ROUTE_GROUPS } from '../../src/protocol/routes.js';
import { WORLD_EVENTS } from '../../src/protocol/worlds/events.js';
import { worldRoutes } from '../../src/protocol/worlds/worlds.js';
import { COMBAT } from '../fixtures/combat.js';
import { expectNoGap, expectProblem } from '../support/expectations.js';
import { plugins, Probe } from '../support/probe.js';
import { sharedServer, type Json } from '../support/server.js';
import { createWorld, gameFiles, spawns, TestWorld } from '../support/worlds.js';

const actions = [
  { type: 'AddWidgets', actorClass: 'Hero', widgets: [{ widget: 'Frost' }] },
  { type: 'AddInputMappings', actorClass: 'Hero', mappings: [{ mapping: 'Skis' }] },
  { type: 'AddGameplayCues', cues: [{ tag: 'InitState.Spawned', notify: 'Puff' }] },
  { type: 'AddCheats', cheats: [{ name: 'Clone', commands: [{ type: 'spawnActor', class: 'Hero' }] }] },
  { type: 'AddAbilities', actorClass: 'Hero', attributeSets: ['Warmth'] },
  { type: 'AddAbilities', actorClass: 'PlayerState', attributeSets: ['Warmth'] },
  { type: 'Step', id: 'Winter' },
];
const server = sharedServer({
  key: 'root-secret',
  files: {
    ...gameFiles({
      ...COMBAT,
      tags: ['InitState.Equipped', ...COMBAT.tags],
      effects: {
        ...COMBAT.effects,
        Aura: { duration: 0.5, stacking: { expirationPolicy: 'RefreshDuration' } },
      },
      actorClasses: {
        Hero: { extends: 'Character', abilitySystem: { attributeSets: ['Vitals'] } },
        Slow: { components: ['Loader'] },
      },
      componentClasses: {
        SnowTrail: { initState: {} },
        Loader: { initState: { requires: { 'InitState.DataAvailable': { facts: ['Map', 'Skin'] } } } },
      },
      targetingPresets: { NearestFoe: { tasks: [{ type: 'SelectActors', class: 'Hero' }] } },
      dataRegistries: { Loot: { rows: { Chest: { gold: 1 }, 'A+B&C': {} } } },
      experiences: { Deathmatch: { features: ['Winter'] } },
    }),
    ...plugins({ Winter: { data: JSON.stringify({ actions }) } }),
  },
});
const routes: Json[] = Object.values(ROUTE_GROUPS).flatMap((group) => Object.values(group));

/** In an order in which each one's example succeeds, with the parts of its path. */
const actor = 'hero-1';
const [ability, attribute, tag] = ['Fireball', 'Health', 'Status.Stunned'];
const TOUR = Object.entries({
  setExperience: {},
  getWorld: {},
  step: {},
  spawnActor: {},
  listActors: {},
  getActor: { actor },
  updateActor: { actor },
  moveActor: { actor },
  addExtensionHandler: {},
  listExtensionHandlers: {},
  addComponentRequest: {},
  listComponentRequests: {},
  getComponentRequest: { id: 'trail' },
  updateComponent: { actor, component: 'SnowTrail' },
  sendExtensionEvent: { actor },
  addInitState: {},
  listInitStates: {},
  setInitState: { actor, feature: 'Outside' },
  getInitStates: { actor },
  setAttribute: { actor, attribute },
  applyEffect: { actor },
  grantAbility: { actor },
  activateAbility: { actor, ability },
  sendTargetData: { actor, ability },
  canActivateAbility: { actor, ability },
  sendInput: { actor },
  sendGameplayEvent: { actor },
  addTag: { actor, tag },
  queryTags: { actor },
  getAttribute: { actor, attribute },
  getAbilitySystem: { actor },
  listCues: {},
  getDefinitions: {},
  requestTargets: {},
  getTargetingRequest: { handle: 'targeting-1' },
  setTargetTracker: { actor },
  setTargetOverride: { actor, tag },
  getTarget: { actor },
  getSnapshot: {},
  removeTargetOverride: { actor, tag },
  removeTargetTracker: { actor },
  releaseTargetingRequest: { handle: 'targeting-1' },
  cancelAbility: { actor, ability },
  revokeAbility: { actor, ability },
  removeTag: { actor, tag },
  removeEffect: { actor, handle: 'effect-1' },
  removeEffects: { actor },
  removeInitState: { actor, feature: 'Outside' },
  removeReceiver: { actor },
  addReceiver: { actor },
  listRegistryRows: { registry: 'Loot' },
  getRegistryRow: { registry: 'Loot', row: 'Chest' },
  listCheats: {},
  runCheat: { cheat: 'Clone' },
  releaseComponentRequest: { id: 'trail' },
  releaseExtensionHandler: { id: 'hud' },
  destroyActor: { actor },
}).map(([type, parts]) => {
  const route = routes.find(({ operation }) => operation === type);
  const body = route.body && exampleOf(route.body);
  return { route, parts, body, command: { type, ...body, ...parts } };
});
const isWrite = (route) => COMMANDS.all.some(({ type }) => type === route.operation);
const writes = TOUR.filter(({ route }) => isWrite(route));

/** Returns the replies to the writes. */
async function tour(world: string): Promise<Json[]> {
  const answers: Json[] = [];
  for (const { route, parts, body } of TOUR) {
    const path = route.path.replace(/{(\w+)}/g, (_, name) => ({ world, ...parts })[name]);
    const reply = await server.request(route.method, path, body);
    expect([path, reply.status]).toEqual([path, successStatus(route)]);
    expect(route.reply?.parse(reply.body)).toEqual(reply.body);
    if (isWrite(route)) answers.push(reply.body);
  }
  return answers;
}

describe("a world's routes", () => {
  it('are all on the tour', () => {
    expect(new Set(TOUR.map(({ route }) => route))).toEqual(
      new Set(routes.filter((route) => route.operation)),
    );
  });

  it('give the same answers and events by REST, in a batch and over a socket', async () => {
    const socket = await server.connect();
    const commands = writes.map(({ command }) => command);
    const ways = [
      async () => (await tour('same')).map((value) => ({ ok: true, value })),
      async (world) => worldRoutes.runCommands.reply.parse((await world.batch(commands)).body).results,
      async () => (await socket.ask('commands', { world: 'same', commands })).results,
    ];
    const outcomes: Json[] = [];
    for (const way of ways) {
      const world = await createWorld(server, 'same', { seed: 1 });
      const results = await way(world);
      outcomes.push({ results, events: (await world.events()).map((event) => ({ ...event, at: '' })) });
      expect((await world.delete()).status).toBe(204);
    }
    expect(outcomes.slice(1)).toEqual([outcomes[0], outcomes[0]]);
  });

  it('send each event in exactly the shape that it promises', async () => {
    const world = await createWorld(server, 'shapes');
    await tour(world.id);
    const collider = { shape: 'Sphere', radius: 10 };
    await world.spawn('runner', 'Hero', { collider, location: { y: 500 }, velocity: { x: 100 } });
    await world.spawn('post', 'Hero', { location: { x: 50, y: 500 } });
    await world.batch([
      { type: 'updateActor', actor: 'post', collider },
      { type: 'requestTargets', preset: 'NearestFoe', source: 'runner', mode: 'Async', debug: true },
      { type: 'step', seconds: 1 },
      { type: 'updateActor', actor: 'post', collider: null },
      { type: 'applyEffect', actor: 'post', effect: 'Aura' },
      { type: 'step', seconds: 1 },
      { type: 'addPlayer', id: 'ada' },
      { type: 'updateActor', actor: 'post', playerState: 'ada' },
      { type: 'grantAbility', actor: 'post', ability },
      { type: 'grantAbility', actor: 'post', ability, level: 2 },
      {
        type: 'runAsPlayer',
        player: 'ada',
        command: { type: 'activateAbility', actor: 'post', ability, predictionKey: 1 },
      },
    ]);
    await world.choose(null);
    new Probe(server).fail('Winter in shapes');
    await world.choose('Deathmatch');
    const events = await world.events();
    expectNoGap(events, 1);
    for (const { type, data } of events) expect(WORLD_EVENTS[type].parse(data)).toEqual(data);
    const unseen = Object.keys(WORLD_EVENTS).filter((type) => !events.some((event) => event.type === type));
    expect(unseen).toEqual(['action.undo-failed', 'world.limit-exceeded']);
  });

  it('make a world from no body at all, and leave a running one alone on reload', async () => {
    const { status, body } = await server.post('/v1/worlds');
    expect([status, worldRoutes.createWorld.reply.parse(body)]).toEqual([201, body]);
    expect(body).toMatchObject({ clock: 'Realtime', tickRate: 30, netMode: 'Standalone', durable: true });
    const world = new TestWorld(server, body.id);
    const { cursor } = await server.read(`/v1/events?stream=${world.stream}`);
    expect((await world.post('/reload')).body.id).toBe(body.id);
    expect(await world.events({}, cursor)).toEqual([]);
    expectProblem(await world.post('/step', { seconds: 1 }), 'not_manual');
    expectProblem(await server.post('/v1/worlds', { id: body.id }), 'already_exists');
    await world.delete();
    expectProblem(await world.get(), 'not_found');
  });

  it('page through ids that differ only in case', async () => {
    for (const id of ['Case', 'case', 'CASE', '__proto__']) await createWorld(server, id);
    const seen: string[] = [];
    for (let next = ''; next !== undefined;) {
      const page = await server.read(`/v1/worlds?limit=1${next && `&page=${next}`}`);
      expect(worldRoutes.listWorlds.reply.parse(page)).toEqual(page);
      seen.push(page.items[0].id);
      next = page.next;
    }
    expect(seen.filter((id) => /case|proto/i.test(id)).toSorted()).toEqual([
      'CASE',
      'Case',
      '__proto__',
      'case',
    ]);
  });

  it('page with tokens that are safe in a URL', async () => {
    const world = await createWorld(server, 'pages');
    const { next } = await world.read('/data-registries/Loot?limit=1');
    expect(await world.read(`/data-registries/Loot?page=${next}`)).toEqual({
      items: [expect.objectContaining({ name: 'Chest' })],
    });
    expectProblem(await world.get('/actors?page=nonsense'), 'invalid_request');
  });

  it('let no refused or malformed command stop another', async () => {
    const world = await createWorld(server, 'mixed');
    const { body } = await world.batch([null, 7, { type: 'spawnActr' }, ...spawns(1), ...spawns(2)]);
    expect(body.results.map(({ error }) => error?.code)).toEqual([
      ...Array(3).fill('invalid_request'),
      undefined,
      'already_exists',
      undefined,
    ]);
  });

  it('keep commands from viewers and cheats from servers, by every way in', async () => {
    const world = await createWorld(server, 'roles', { experience: 'Deathmatch' });
    const as = async (role) => server.as((await server.post('/v1/keys', { name: role, role })).body.key);
    const message = { world: world.id, commands: [{ type: 'runCheat', cheat: 'Clone' }] };
    const ask = async (role) => (await (await as(role)).connect()).ask('commands', message);
    expect((await ask('viewer')).error.code).toBe('forbidden');
    expect((await ask('server')).results[0].error.code).toBe('forbidden');
    expect((await ask('operator')).results[0].ok).toBe(true);
    const batch = await new TestWorld(await as('server'), world.id).batch(message.commands);
    expect(batch.body.results[0].error.code).toBe('forbidden');
    expect((await world.read()).actorCount).toBe(1);
  });
});

describe('a wait for an init state', () => {
  it('ends when the state is reached, or the actor or the world goes', async () => {
    const world = await createWorld(server, 'waits');
    for (const id of ['a', 'b', 'c']) await world.spawn(id, 'Slow');
    const [a, b, c] = ['a', 'b', 'c'].map((id) => world.get(`/actors/${id}/init-states?wait=50`));
    expect((await world.read('/actors/a/init-states')).reached).toBe(false);
    await world.batch([
      { type: 'updateActor', actor: 'a', facts: { Map: true, Skin: true } },
      { type: 'destroyActor', actor: 'b' },
    ]);
    expect((await a).body.reached).toBe(true);
    expectProblem(await b, 'not_found');
    await world.delete();
    expectProblem(await c, 'not_found');
  });

  it('says what blocks the actor when its time is up, and not what did at first', async () => {
    const world = await createWorld(server, 'late', { durable: false });
    await world.spawn('a', 'Slow');
    const waiting = world.read('/actors/a/init-states?wait=1.5');
    await world.read();
    await world.batch([{ type: 'updateActor', actor: 'a', facts: { Map: true } }]);
    expect((await waiting).features.Loader.waitingFor).toEqual([expect.stringContaining('Skin')]);
  });
});

describe('a snapshot', () => {
  it('forks into a world with the same state and its own holds, which goes its own way', async () => {
    const world = await createWorld(server, 'trunk', { experience: 'Deathmatch', labels: { a: 'b' } });
    await world.batch([
      { ...spawns(1)[0], lifespan: 5 },
      { type: 'step', seconds: 2 },
    ]);
    const snapshot = await world.read('/snapshot');
    const { body } = await server.post('/v1/worlds', { id: 'fork', snapshot });
    expect(body).toEqual({ ...(await world.read()), id: 'fork' });
    const fork = new TestWorld(server, 'fork');
    expect(await fork.read('/snapshot')).toEqual(snapshot);
    expect((await server.feature('Winter')).holders).toContainEqual({
      kind: 'world',
      name: 'fork',
      state: 'Active',
    });
    await fork.post('/step', { seconds: 3 });
    expect([await fork.actorIds(), await world.actorIds()]).toEqual([[], ['a0']]);
  });

  it('that is wrong is refused, and leaves no world', async () => {
    const world = await createWorld(server, 'source');
    await world.spawn('a');
    const good = await world.read('/snapshot');
    const [hero] = good.records.actors;
    const withRecords = (records) => ({ ...good, records: { ...good.records, ...records } });
    const restore = (snapshot) => server.post('/v1/worlds', { id: 'bad', snapshot });
    for (const snapshot of [
      {},
      { ...good, version: 99 },
      { ...good, header: { ...good.header, timeUs: -1 } },
      withRecords({ ghosts: [] }),
      withRecords({ actors: [hero, hero] }),
      withRecords({ actors: [{ id: 'a', serial: 1 }] }),
    ])
      expectProblem(await restore(snapshot), 'invalid_request');
    expectProblem(
      await restore(withRecords({ actors: [{ ...hero, class: 'Gone' }] })),
      'unknown_reference',
      'Gone',
    );
    expect((await restore(good)).status).toBe(201);
  });
});
