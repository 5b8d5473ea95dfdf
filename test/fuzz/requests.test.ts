import { expect, it } from 'vitest';
import { BundleHost } from '../support/bundles.js';
import { inSeconds } from '../support/fleet.js';
import { playerOf } from '../support/players.js';
import { sharedServer, type Json, type Reply } from '../support/server.js';
import { createWorld } from '../support/worlds.js';
import { ApiDocument } from './api-document.js';
import { Dice, SCALE } from './dice.js';
import { Inputs } from './inputs.js';

const server = sharedServer({
  key: 'root-secret',
  args: ['--max-step-work', '2000', '--max-player-requests-per-second', '10000', '--log-level', 'error'],
});
const [openApi, asyncApi] = [new ApiDocument('openapi.json'), new ApiDocument('asyncapi.json')];
const dice = new Dice();
const inputs = new Inputs(dice);
const operations: Json[] = Object.entries<Json>(openApi.root.paths).flatMap(([path, methods]) =>
  Object.entries<Json>(methods).map(([method, rest]) => ({ path, method: method.toUpperCase(), ...rest })),
);
const isOfWorlds = ({ path }) => path.startsWith('/v1/worlds');
const TIMEOUT_MS = 120_000 * SCALE;

/** Two heroes with something to cancel, remove and aim. Gives a client that plays the first. */
async function setUpWorld() {
  for (const { id } of (await server.read('/v1/worlds')).items) await server.delete(`/v1/worlds/${id}`);
  const world = await createWorld(server, 'arena', {
    experience: 'SnowballFight',
    record: true,
    durable: dice.chance(0.3),
  });
  const heroes = ['hero', 'foe'].flatMap((id, team) => [
    { type: 'spawnActor', id: `${id}-state`, class: 'ArenaPlayer' },
    { type: 'spawnActor', id, class: 'Hero', playerState: `${id}-state`, team, location: { x: team * 200 } },
    { type: 'grantAbility', actor: id, ability: 'Blizzard' },
    { type: 'activateAbility', actor: id, ability: 'Blizzard' },
    { type: 'applyEffect', actor: id, effect: 'Poison' },
  ]);
  const { results } = (await world.batch(heroes)).body;
  expect(results.filter(({ ok }) => !ok)).toEqual([]);
  inputs.know('effects', results[4].value.handle);
  inputs.know('snapshot', await world.read('/snapshot'));
  return (await playerOf(server, world, 'hero')).client;
}

function bodyFor(document: ApiDocument, schema: Json, example?: Json): Json {
  const valid = example && dice.chance(0.25) ? example : document.generate(schema, dice);
  const body = inputs.realistic(valid);
  return dice.chance(0.4) ? inputs.spoil(body) : body;
}

function urlFor({ path, parameters }: Json): string {
  const encode = (value) =>
    encodeURIComponent(String(dice.chance(0.04) ? inputs.spoil(value) : value).toWellFormed());
  const filled = path.replace(/([\w-]+)\/{(\w+)}/g, (_, collection, part) => {
    const made = ['id', 'handle'].includes(part) ? inputs.nameFor(collection) : undefined;
    // An empty segment would make it another route.
    return `${collection}/${encode(made ?? inputs.nameFor(part)) || 'x'}`;
  });
  const query = parameters
    .filter((each) => each.in === 'query' && (each.name === 'wait' || dice.chance(0.2)))
    .map(({ name, schema }) =>
      name === 'wait'
        ? `wait=${dice.pick([0, 0, 0.02, 0.02, 0.02, 0.02, 0.02, -1])}`
        : `${name}=${encode(inputs.realistic(openApi.generate(schema, dice), name))}`,
    );
  return `${filled}?${query.join('&')}`;
}

function breachIn({ responses }: Json, { status, headers, text, body }: Reply): string | undefined {
  if (!responses[status]) return `the status ${status} is not documented`;
  const { content } = responses[status];
  if (!content) return text === '' ? undefined : 'no body is documented';
  const [type = ''] = (headers['content-type'] ?? '').split(';');
  return content[type] ? openApi.check(content[type].schema, body ?? text) : `${type} is not documented`;
}

/** Of the server's log, and of events, whose schemas are named after their types. */
function breachesBeside(events: readonly Json[]): string[] {
  const wrong = events.flatMap((event) => {
    const breach = asyncApi.check({ $ref: `#/$defs/${event.type}` }, event);
    return breach ? [`${breach} in ${JSON.stringify(event)}`] : [];
  });
  return [...wrong, ...server.program.stderr.split('\n').filter(Boolean)];
}

/** Tries each operation twice in each round. Nine in ten must succeed at some point, or the inputs are too wild. */
async function tryOut(chosen: Json[], rounds: number, setUp: () => Promise<Json>, ownOrigin?: string) {
  const breaches = new Map<string, string>();
  const unproven = new Set(chosen.map(({ operationId }) => operationId));
  for (let round = 0; round < rounds * SCALE; round += 1) {
    const [player, watcher] = [await setUp(), await server.connect()];
    for (const stream of ['control', 'worlds/arena'])
      expect(await watcher.subscribe({ stream })).toMatchObject({ ok: true });
    // Most of a round's requests should find the things that they name.
    const order = dice.shuffle([...chosen, ...chosen]).sort((a, b) => rankOf(a) - rankOf(b));
    for (const operation of order) {
      const { method, path, operationId, requestBody } = operation;
      const { schema, example } = requestBody?.content['application/json'] ?? {};
      const [url, body] = [urlFor(operation), schema && JSON.stringify(bodyFor(openApi, schema, example))];
      // The server is never told of a host that this test did not start.
      for (const [origin] of body?.matchAll(/https?:[/\\]*[^/"]*/gi) ?? [])
        expect(origin.toLowerCase()).toBe(ownOrigin);
      const headers = dice.chance(0.1) ? { 'idempotency-key': `${round} ${dice.below(20)}` } : {};
      const reply = await (dice.chance(0.1) ? player : server).request(method, url, body, headers);
      const breach = breachIn(operation, reply);
      if (breach)
        breaches.set(
          `${operationId}: ${breach}`,
          `${method} ${url} ${body?.slice(0, 900)} gave ${reply.text.slice(0, 900)}`,
        );
      if (reply.status < 300) unproven.delete(operationId);
      const made = reply.body?.handle ?? reply.body?.id;
      if (method === 'POST' && made) inputs.know(path.split('/').at(-1), made);
    }
    for (const breach of breachesBeside(watcher.events)) breaches.set(breach, '');
    watcher.raw.close();
  }
  expect(Object.fromEntries(breaches)).toEqual({});
  expect(unproven.size, `never taken: ${[...unproven].join(', ')}`).toBeLessThanOrEqual(chosen.length / 10);
}

function rankOf({ operationId }): number {
  return ['', 'destroyActor', 'deleteWorld'].indexOf(operationId) + 1;
}

it('answers generated requests to worlds as the document says', { timeout: TIMEOUT_MS }, () =>
  tryOut(operations.filter(isOfWorlds), 8, setUpWorld),
);

it('answers generated socket messages as the document says', { timeout: TIMEOUT_MS }, async () => {
  const { messages } = asyncApi.root.channels.socket;
  const names = Object.keys(messages).filter((name) => messages[`${name}Acknowledgement`]);
  const [breaches, unproven] = [[], new Set(names)];
  for (let round = 0; round < 5 * SCALE; round += 1) {
    const sockets = [await (await setUpWorld()).connect(), await server.connect(), await server.connect()];
    for (const socket of sockets)
      socket.raw.onAny((name, push) => breaches.push(asyncApi.check(messages[name].payload, push)));
    for (let count = 0; count < 100; count += 1) {
      const name = dice.pick([...names, 'commands', 'commands', 'commands']);
      const payload = bodyFor(asyncApi, messages[name].payload);
      const reply = await dice.pick(sockets).ask(name, payload);
      const breach = asyncApi.check(messages[`${name}Acknowledgement`].payload, reply);
      if (breach || JSON.stringify(reply).includes('"internal_error"'))
        breaches.push({ name, payload, reply, breach });
      if (reply.ok) unproven.delete(name);
    }
    breaches.push(...breachesBeside(sockets.flatMap(({ events }) => events)));
    for (const { raw } of sockets) raw.close();
  }
  expect(breaches.filter(Boolean)).toEqual([]);
  expect(unproven).toEqual(new Set());
});

// Last, because it leaves features killed, denied and paused, which a new world would wait for.
it('answers all other generated requests as the document says', { timeout: TIMEOUT_MS }, async () => {
  const [player, host] = [await setUpWorld(), await BundleHost.start()];
  const { bundle }: Json = host.offer('Pack');
  inputs.know('bundleOrigins', host.origin);
  inputs.know('url', bundle.url);
  inputs.know('sha256', bundle.sha256);
  const setUp = async () => {
    const { body } = await server.put('/v1/policy?wait=0', { bundleOrigins: [host.origin] });
    expect(body.bundleOrigins).toEqual([host.origin]);
    for (const kind of ['schedules', 'agents'])
      for (const { id } of (await server.read(`/v1/${kind}`)).items) await server.delete(`/v1/${kind}/${id}`);
    // Each round starts with targets free to move, and with things to read, edit and revert.
    for (const { id } of (await server.read('/v1/rollouts')).items)
      await server.post(`/v1/rollouts/${id}/abort`);
    for (const { name, killSwitch } of (await server.read('/v1/features')).items)
      if (killSwitch) await server.delete(`/v1/features/${name}/kill-switch?wait=0`);
    const [targets, at] = [{ Autumn: 'Registered' }, inSeconds(3600)];
    inputs.know('changes', (await server.post('/v1/changes?wait=0', { targets })).body.id);
    inputs.know('schedules', (await server.post('/v1/schedules', { targets, at })).body.id);
    inputs.know(
      'rollouts',
      (await server.post('/v1/rollouts', { feature: 'Brawl', waves: [{}], at })).body.id,
    );
    return player;
  };
  await tryOut(
    operations.filter((each) => !isOfWorlds(each)),
    8,
    setUp,
    host.origin,
  );
});
