import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { storedText } from '../support/database.js';
import { expectProblem } from '../support/expectations.js';
import { playerOf, playerWith } from '../support/players.js';
import { sharedServer, startServer, until } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';

const files = gameFiles({
  actorClasses: { Member: { extends: 'PlayerState' } },
  experiences: { Arena: { defaultPawn: 'Hero', playerState: 'Member' }, Lobby: {} },
});
const server = sharedServer({ files, key: 'root-secret' });
const EAST = { direction: { x: 1 } };

async function worldWithAda(client, id, settings?: object) {
  const world = await createWorld(client, id, settings);
  await world.spawn('ada');
  return world;
}

describe('joining', () => {
  it('spawns a player state and a pawn, and the token follows the avatar', async () => {
    const world = await createWorld(server, 'join', { experience: 'Arena' });
    const { body } = await world.post('/players', { id: 'ada', team: 2, location: { x: 5 } });
    const ada = playerWith(server, world, body.token).world;
    expect(await ada.read('/actors/ada')).toMatchObject({ class: 'Member', team: 2 });
    expect((await ada.post('/actors/ada/move', EAST)).body).toMatchObject({
      id: body.pawn,
      team: 2,
      location: { x: 5 },
      velocity: { x: 600 },
    });

    await world.spawn('heir', 'Hero', { playerState: 'ada' });
    expectProblem(await ada.post(`/actors/${body.pawn}/move`, EAST), 'forbidden');
    expect((await ada.post('/actors/heir/move', EAST)).status).toBe(200);
    await world.batch([body.pawn, 'heir'].map((actor) => ({ type: 'destroyActor', actor })));
    expectProblem(await ada.post('/actors/ada/move', EAST), 'not_found', 'no avatar');
    const changes = await ada.events({ types: 'player.*' });
    expect(changes.map(({ data }) => data.avatar)).toEqual(['heir', null]);
  });

  it('needs an experience, but not one with a pawn', async () => {
    const world = await createWorld(server, 'bare');
    expectProblem(await world.post('/players', { id: 'ada' }), 'no_experience');
    await world.choose('Lobby');
    expect((await world.post('/players', { id: 'ada' })).body).toMatchObject({
      playerState: 'ada',
      pawn: null,
    });
  });

  it('shows a token once, however often the request is repeated', async () => {
    const world = await createWorld(server, 'repeat', { experience: 'Arena' });
    for (const [path, body] of [
      ['/players', { id: 'ada' }],
      ['/actors/ada/player-tokens', {}],
    ] as const) {
      const send = () => world.post(path, body, { 'idempotency-key': path });
      const [first, again] = [await send(), await send()];
      expect(first.status).toBe(201);
      expect(JSON.stringify(expectProblem(again, 'already_issued'))).not.toContain(first.body.token);
    }
    expect(await world.actorIds()).toHaveLength(2);
  });
});

describe('a token', () => {
  it('closes its sockets, streams and waits when it expires, and no others', async () => {
    const world = await worldWithAda(server, 'expiry');
    const lasting = await playerOf(server, world, 'ada');
    const { client } = await playerOf(server, world, 'ada', { ttlSeconds: 1.5 });
    const events = `/v1/events?stream=${world.stream}&types=none`;
    const waiting = client.get(`${events}&wait=25`);
    const [socket, stream, other] = await Promise.all([
      client.connect(),
      client.listen(events),
      lasting.client.connect(),
    ]);

    expectProblem(await waiting, 'unauthenticated');
    await Promise.all([socket.closed(), stream.closed()]);
    expectProblem(await client.get(world.path), 'unauthenticated');
    await expect(client.connect()).rejects.toMatchObject({ data: { status: 401 } });
    expect(await other.subscribe({ stream: world.stream })).toMatchObject({ ok: true });
  });

  it('ends with its actor, and is no good for a later one of that id', async () => {
    const world = await worldWithAda(server, 'death');
    const [used, unused] = [await playerOf(server, world, 'ada'), await playerOf(server, world, 'ada')];
    const socket = await used.client.connect();
    await socket.subscribe({ stream: world.stream });
    await world.batch([
      { type: 'destroyActor', actor: 'ada' },
      { type: 'spawnActor', id: 'ada', class: 'Hero' },
    ]);
    await socket.closed();
    expect(socket.events[0].type).toBe('actor.destroyed');
    for (const { client } of [used, unused])
      expectProblem(await client.get(`/v1/events?stream=${world.stream}`), 'unauthenticated');
    expect((await (await playerOf(server, world, 'ada')).world.get()).status).toBe(200);
    expectProblem(await used.world.get(), 'unauthenticated');
  });

  it('ends with its world, and is no good for a later one of that id, even from a snapshot', async () => {
    const world = await worldWithAda(server, 'again');
    const ada = await playerOf(server, world, 'ada');
    const socket = await ada.client.connect();
    const snapshot = await world.read('/snapshot');
    await world.delete();
    await socket.closed();
    await createWorld(server, 'again', { snapshot });
    expectProblem(await ada.world.get(), 'unauthenticated');
  });

  it('is refused once any part of it is changed', async () => {
    const world = await worldWithAda(server, 'edited');
    await world.spawn('bo');
    const [ada, bo] = [await playerOf(server, world, 'ada'), await playerOf(server, world, 'bo')];
    const mixed = `${bo.token.split('.')[0]}.${ada.token.split('.')[1]}`;
    for (const token of [mixed, ada.token.slice(0, -1), `${ada.token}.x`, 'gpp_', 'gpp_W10.x'])
      expectProblem(await server.as(token).get(world.path), 'unauthenticated');
  });

  it('survives a kill with a durable world only, binds on an open server, and is never written down', async () => {
    const open = await startServer({ files });
    const [kept, lost] = [
      await worldWithAda(open, 'kept'),
      await worldWithAda(open, 'lost', { durable: false }),
    ];
    const [ada, ghost] = [await playerOf(open, kept, 'ada'), await playerOf(open, lost, 'ada')];
    expectProblem(await ada.world.spawn('army'), 'forbidden');
    const written = [open.program.stderr, await storedText(open.db)];
    expect(written.filter((text) => text.includes(ada.token))).toEqual([]);

    await open.restart();
    await worldWithAda(open, 'lost', { durable: false });
    expect((await ada.world.post('/actors/ada/move', EAST)).status).toBe(200);
    expectProblem(await ghost.world.get(), 'unauthenticated');
  });

  it('is not told why its world stopped', async () => {
    const world = await worldWithAda(server, 'broken');
    const ada = await playerOf(server, world, 'ada');
    const [socket, stream] = [
      await ada.client.connect(),
      await ada.client.listen(`/v1/events?stream=${world.stream}`),
    ];
    await socket.subscribe({ stream: world.stream });
    const notice = new Promise((resolve) => socket.raw.once('unsubscribed', resolve));
    expect((await world.spawn('bomb', 'Thrower')).text).toContain('told to throw');

    await stream.closed();
    const told = [
      await notice,
      stream.frames.at(-1),
      (await ada.world.get()).body,
      await socket.ask('time', { world: 'broken' }),
    ];
    for (const text of told.map((each) => JSON.stringify(each))) {
      expect(text).toContain('world_stopped');
      expect(text).not.toContain('told to throw');
    }
  });
});

describe('a flood', () => {
  it('is limited for its player alone, over all its tokens, with each command counted', async () => {
    const args = ['--max-player-requests-per-second', '20', '--max-player-connections', '2'];
    const strict = await startServer({ files, args });
    const world = await worldWithAda(strict, 'flood');
    await world.spawn('bo');
    const [ada, twin, bo] = await Promise.all(['ada', 'ada', 'bo'].map((id) => playerOf(strict, world, id)));
    const moves = (count) =>
      Array.from({ length: count }, () => ({ type: 'moveActor', actor: 'ada', ...EAST }));

    expectProblem(await ada.world.batch(moves(60)), 'rate_limited', '--max-player-requests-per-second');
    const socket = await ada.client.connect();
    const sent = Array.from({ length: 10 }, () => [
      socket.ask('commands', { world: 'flood', commands: moves(15) }),
      twin.world.batch(moves(15)),
    ]);
    expect((await bo.world.post('/actors/bo/move', EAST)).status).toBe(200);
    const answers = await Promise.all(sent.flat());
    const refused = answers.filter((answer) => (answer.error ?? answer).status === 429);
    expect(refused.length).toBeGreaterThan(15);
    // As long as Retry-After says: asking meanwhile would spend what comes back.
    await sleep(1000);
    expect((await ada.world.batch(moves(15))).status).toBe(200);

    const targets = Array.from({ length: 10_000 }, (_, index) => `target-${index}`);
    expectProblem(
      await bo.world.post('/actors/bo/abilities/Any/activate', { targets }),
      'too_large',
      '--max-player-body-bytes',
    );
    const [first] = [await bo.client.connect(), await bo.client.connect()];
    await expect(bo.client.connect()).rejects.toMatchObject({ data: { status: 429 } });
    first.raw.close();
    await until(() => bo.client.connect());
  });
});
