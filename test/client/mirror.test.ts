import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { mirrorWorld, type Mirror } from '../../src/client/index.js';
import { Replica } from '../../src/client/world/replica.js';
import { Dice } from '../fixtures/dice.js';
import { DUEL } from '../fixtures/duel.js';
import type { Client } from '../support/client.js';
import { contentsOf, rounded } from '../support/mirrors.js';
import { proxyFor, sdkFor } from '../support/sdk.js';
import { sharedServer, startServer, until } from '../support/server.js';
import { createWorld, gameFiles, spawns } from '../support/worlds.js';

const server = sharedServer({ files: gameFiles(DUEL), args: ['--max-history-events', '150'] });

/** The server's state is what a new subscriber with the same key would be given. */
async function expectConvergence(mirror: Mirror, viewer: Client): Promise<void> {
  const socket = await viewer.connect();
  await until(async () => {
    const { snapshot } = await socket.subscribe({ stream: `worlds/${mirror.id}`, mode: 'CurrentAndFuture' });
    expect(contentsOf(mirror, snapshot.world.time)).toEqual(
      contentsOf(new Replica(snapshot), snapshot.world.time),
    );
    return true;
  });
}

function randomCommand(dice: Dice): object {
  const actor = dice.pick(['ada', 'bo', 'actor-1', 'actor-2', 'knight']);
  return dice.pick([
    { type: 'moveActor', actor, direction: { x: dice.pick([-1, 0, 1]) } },
    {
      type: 'applyEffect',
      actor,
      effect: dice.pick(Object.keys(DUEL.effects)),
      source: dice.pick([actor, 'knight']),
    },
    { type: 'activateAbility', actor, ability: dice.pick(['Shoot', 'Rage', 'Gamble']) },
    { type: 'removeEffects', actor, query: {} },
    { type: 'step', seconds: dice.pick([0.05, 0.4]) },
    { type: 'spawnActor', id: 'knight', class: 'Knight', lifespan: dice.pick([1, 9]) },
    { type: 'updateActor', actor: 'knight', playerState: dice.pick(['ada', 'bo', null]) },
  ]);
}

describe('a mirror', () => {
  it('follows an actor that slides along a wall, round a post and into a corner', async () => {
    const files = gameFiles({
      actorClasses: { Puck: { slides: true, collider: { shape: 'Sphere', radius: 10 } } },
    });
    const rink = await startServer({ files });
    const world = await createWorld(rink, 'rink', { durable: false });
    const mirror = await mirrorWorld(sdkFor(rink), world.id);
    const solids = [
      [
        { x: 30, y: 45 },
        { shape: 'Sphere', radius: 15 },
      ],
      [{ x: 110 }, { shape: 'Box', halfExtents: { x: 10, y: 900, z: 50 } }],
      [{ y: 260 }, { shape: 'Box', halfExtents: { x: 900, y: 10, z: 50 } }],
    ];
    for (const [location, collider] of solids)
      await world.post('/actors', { class: 'Actor', location, collider });
    await world.post('/actors', { id: 'puck', class: 'Puck', velocity: { x: 100, y: 100 } });

    const slides = [];
    for (let turn = 0; turn < 12; turn += 1) {
      await world.post('/step', { seconds: 0.35 });
      await expectConvergence(mirror, rink);
      slides.push(mirror.actors.get('puck').slide);
    }
    expect(rounded(slides)).toContainEqual({ x: 0, y: 100, z: 0 });
    expect(rounded(mirror.actors.get('puck').location)).toEqual({ x: 90, y: 240, z: 0 });
  });

  it.each([1, 2, 3, 4])(
    'converges through delay, jitter, cuts and lost history, with seed %i',
    async (seed) => {
      const world = await createWorld(server, `storm-${seed}`, { experience: 'Duel', durable: false, seed });
      const { token } = (await world.post('/players', { id: 'ada' })).body;
      await world.post('/players', { id: 'bo', location: { x: 200 } });
      const proxy = await proxyFor(server, { seed, delayMs: 5, jitterMs: 20 });
      const keys = [undefined, token];
      const mirrors = await Promise.all(keys.map((key) => mirrorWorld(sdkFor(proxy, { key }), world.id)));
      let snapshots = 0;
      mirrors[0].on('snapshot', () => (snapshots += 1));
      const dice = new Dice(seed);
      const commands = (count: number) => Array.from({ length: count }, () => randomCommand(dice));

      proxy.weather.cutChance = 0.05;
      for (let round = 0; round < 50; round += 1) {
        if (round === 10) proxy.cutAll();
        await world.batch(round === 10 ? spawns(200) : commands(3));
        await sleep(dice.between(0, 20));
      }
      proxy.weather.cutChance = 0;

      for (const [index, key] of keys.entries()) await expectConvergence(mirrors[index], server.as(key));
      expect(snapshots).toBeGreaterThan(0);
    },
  );

  it("keeps a realtime world's time, and moves its actors between events", async () => {
    const world = await createWorld(server, 'running', { clock: 'Realtime', durable: false });
    await world.spawn('runner', 'Hero', { velocity: { x: 100 } });
    const mirror = await mirrorWorld(sdkFor(await proxyFor(server, { delayMs: 150 })), world.id);
    const runner = mirror.actors.get('runner');

    // A clock that ignored the latency would be behind by three times what is allowed here.
    await until(async () => {
      const before = mirror.time;
      const [{ time }, { location }] = await Promise.all([world.read(), world.read('/actors/runner')]);
      expect([before - time, time - mirror.time].every((lead) => lead < 0.05)).toBe(true);
      expect(Math.abs(mirror.locationOf(runner).x - location.x)).toBeLessThan(10);
      return true;
    });
    expect(mirror.actors.get('runner')).toBe(runner);
    expect(mirror.clock.roundTrip).toBeGreaterThan(0.29);
  });

  it('learns of a step that had no events, and ends with its world', async () => {
    const world = await createWorld(server, 'stepped');
    await world.spawn('runner', 'Hero', { velocity: { x: 100 } });
    const mirror = await mirrorWorld(sdkFor(server), world.id);
    await world.post('/step', { seconds: 2 });
    await mirror.sync();
    expect(mirror.locationOf(mirror.actors.get('runner')).x).toBeCloseTo(200);

    await world.delete();
    expect(await until(() => mirror.error)).toMatchObject({ code: 'not_found' });
    await expect(mirrorWorld(sdkFor(server), world.id)).rejects.toMatchObject({ code: 'not_found' });
  });
});
