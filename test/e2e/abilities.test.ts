import { describe, expect, it } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { sharedServer, startServer } from '../support/server.js';
import { createWorld, TestWorld } from '../support/worlds.js';

describe('combat in the sample game', () => {
  const server = sharedServer({ key: 'root-secret' });

  async function duel(id: string): Promise<TestWorld> {
    const world = await createWorld(server, id, { experience: 'SnowballFight' });
    for (const name of ['ada', 'bo']) {
      await world.spawn(name, 'ArenaPlayer');
      await world.spawn(`${name}-hero`, 'Hero', { playerState: name });
    }
    return world;
  }

  it('goes on from the middle of a cast and of a period after a kill', async () => {
    const world = await duel('killed');
    await world.post('/actors/bo/effects', { effect: 'Poison', source: 'ada', stacks: 2 });
    await world.post('/step', { seconds: 1.25 });
    await world.post('/actors/ada/abilities/Fireball/activate', { location: { x: 100 } });
    await world.post('/step', { seconds: 0.25 });
    const before = await world.read('/actors');

    await server.kill();
    await server.start();
    await world.running();

    expect(await world.read('/actors')).toEqual(before);
    await world.post('/step', { seconds: 10 });
    const changes = await world.events({ types: 'attribute.changed', actors: 'bo' });
    expect(
      changes.filter(({ data }) => data.attribute === 'Health').map(({ time, data }) => [time, data.current]),
    ).toEqual([
      [1.75, 81],
      [2, 77],
      [3, 73],
      [4, 69],
      [5, 65],
    ]);
  });

  it('gives a dead player a new hero, with full health and the same grants', async () => {
    const world = await duel('respawn');
    const system = () => world.read('/actors/bo/ability-system');
    const { abilities } = await system();
    expect(abilities.map(({ ability }) => ability)).toEqual(['Fireball', 'Respawn', 'Snowball']);
    await world.post('/actors/bo/effects', { effect: 'Poison' });

    await world.post('/actors/bo-hero/effects', { effect: 'Burn', source: 'ada', level: 10 });

    expect(await system()).toMatchObject({ avatar: null, tags: { 'Status.Dead': 1 }, effects: [] });
    expectProblem(await world.get('/actors/bo-hero'), 'not_found');
    expectProblem(await world.post('/actors/bo/abilities/Snowball/activate'), 'activation_refused');
    await world.post('/step', { seconds: 3 });
    const revived = await system();
    expect([revived.tags, revived.attributes.Health.current]).toEqual([{}, 100]);
    expect(revived.abilities.map(({ handle }) => handle)).toEqual(abilities.map(({ handle }) => handle));
    expect(await world.read(`/actors/${revived.avatar}`)).toMatchObject({ class: 'Hero', playerState: 'bo' });
  });

  it('has a handler for every cue', async () => {
    const { items } = await (await duel('cues')).read('/cues');

    expect(items.map(({ handledBy }) => handledBy.length)).toEqual([1, 1, 1, 1, 1]);
  });

  it('lets a viewer query tags, and not apply an effect', async () => {
    const { id } = await duel('watched');
    const { key } = (await server.post('/v1/keys', { name: 'fan', role: 'viewer' })).body;
    const world = new TestWorld(server.as(key), id);

    const reply = await world.post('/actors/bo/tag-queries', { query: { none: ['Status'] } });

    expect([reply.status, reply.body]).toEqual([200, { matches: true }]);
    expectProblem(await world.post('/actors/bo/effects', { effect: 'Stun' }), 'forbidden');
  });
});

describe("a project's own execution and step", () => {
  const files = {
    'Source/gameplay.js': `
      import { isMainThread } from 'node:worker_threads';
      export default ({ z, addExecution, addAbilityStep }) => {
        addExecution({
          name: 'Drain',
          schema: z.strictObject({ share: z.number() }),
          execute: ({ share }, { target }) => [{ attribute: 'Charge', magnitude: -share * target.attribute('Charge') }],
        });
        addAbilityStep({ name: 'WarmUp', run: () => (isMainThread ? 'cancel' : { waitSeconds: 2 }) });
      };`,
    'Content/Game.gameplay.yaml': {
      attributeSets: { Battery: { attributes: { Charge: { initial: 80 } } } },
      effects: { Zap: { executions: [{ custom: 'Drain', params: { share: 0.25 } }] } },
      abilities: { Beam: { steps: [{ type: 'WarmUp' }, { type: 'ApplyEffect', effect: 'Zap' }] } },
      actorClasses: { Robot: { abilitySystem: { attributeSets: ['Battery'], abilities: ['Beam'] } } },
    },
  };

  it('run in a worker', async () => {
    const world = await createWorld(await startServer({ files }), 'lab');
    await world.spawn('r', 'Robot');

    expect((await world.post('/actors/r/abilities/Beam/activate')).body.state).toBe('Running');
    await world.post('/step', { seconds: 2 });

    expect((await world.read('/actors/r/attributes/Charge')).current).toBe(60);
  });
});
