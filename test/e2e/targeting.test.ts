import { describe, expect, it } from 'vitest';
import { tempProject } from '../fixtures/temp-project.js';
import { expectProblem } from '../support/expectations.js';
import { Program } from '../support/program.js';
import { sharedServer, type Json } from '../support/server.js';
import { createWorld, type TestWorld } from '../support/worlds.js';

describe('targeting in the sample game', () => {
  const server = sharedServer();

  /** Each player is given as a team and a location, and has the hero `<name>-hero`. */
  async function match(id: string, players: Record<string, [number, object]>): Promise<TestWorld> {
    const world = await createWorld(server, id, { experience: 'Deathmatch' });
    for (const [name, [team, location]] of Object.entries(players)) {
      await world.spawn(name, 'ArenaPlayer', { team });
      await world.spawn(`${name}-hero`, 'Hero', { playerState: name, team, location });
    }
    return world;
  }

  async function hurt(world: TestWorld): Promise<Json[]> {
    const changes = await world.events({ types: 'attribute.changed' });
    return changes
      .filter(({ data }) => data.attribute === 'Health')
      .map(({ data }) => [data.actor, data.current]);
  }

  it('burns the foes near a blast, and spares allies, the caster and those behind a wall', async () => {
    const world = await match('blast', {
      ada: [1, { y: -100 }],
      ally: [1, { x: -100 }],
      behindAlly: [2, { x: -200 }],
      behindWall: [2, { x: 200 }],
      far: [2, { y: 335 }],
      grazed: [2, { y: -333 }],
    });
    await world.spawn('wall', 'Wall', { location: { x: 100 } });

    await world.post('/actors/ada/abilities/Fireball/activate', { location: {} });
    await world.post('/step', { seconds: 0.5 });

    expect(await hurt(world)).toEqual([
      ['behindAlly', 85],
      ['grazed', 85],
    ]);
  });

  it('waits for an aim, hits nobody on request, and lands no further than its range', async () => {
    const world = await match('aim', { ada: [1, {}], atRange: [2, { x: 1500 }], beyond: [2, { x: 9000 }] });
    const aim = (data: object) => world.post('/actors/ada/abilities/Fireball/target-data', data);
    expectProblem(await aim({ location: {} }), 'not_waiting');
    await world.post('/actors/ada/input', { input: 'Input.Fire', action: 'Press' });
    expectProblem(await aim({ targets: ['beyond-hero'] }), 'not_waiting', 'location');
    expect((await world.read('/actors/ada/attributes/Mana')).current).toBe(100);

    await aim({ location: { x: 9000 }, targets: ['beyond-hero'] });
    await world.post('/step', { seconds: 0.5 });

    expect(await hurt(world)).toEqual([['atRange', 85]]);
  });

  it('still spares an ally who has respawned', async () => {
    const world = await match('respawn', { ada: [1, { x: 500 }], al: [1, {}], bo: [2, { y: 100 }] });
    await world.post('/actors/al/effects', { effect: 'Burn', level: 10 });
    await world.post('/step', { seconds: 3 });

    const { body } = await world.post('/targeting-requests', {
      preset: 'Blast',
      source: 'ada-hero',
      sourceLocation: {},
      debug: true,
    });

    const { avatar } = await world.read('/actors/al/ability-system');
    expect(body.results).toMatchObject([{ actor: 'bo-hero' }]);
    expect(body.filteredOut).toContainEqual({ actor: avatar, task: 'FilterTeam', reason: 'It is Friendly.' });
  });

  it('refuses bad input by its field, and keeps the world running', async () => {
    const world = await match('bad', { ada: [1, {}] });
    const ask = (fields: object) => world.post('/targeting-requests', { source: 'ada-hero', ...fields });
    const area = (fields: object) => ask({ tasks: [{ type: 'SelectAOE', ...fields }] });
    const trace = (fields: object) => ask({ tasks: [{ type: 'SelectTrace', length: 100, ...fields }] });
    const ball = (radius: number) => world.spawn('ball', 'Actor', { collider: { shape: 'Sphere', radius } });
    const track = (interval: number) =>
      server.put(`${world.path}/actors/ada-hero/target-tracker`, { preset: 'NearestFoe', interval });

    for (const [reply, detail] of [
      [await ball(0), /collider\.radius.*above 0/],
      [await ball(-1), /collider\.radius.*above 0/],
      [await ball(1e300), /collider\.radius.*10000000000/],
      [await area({ radius: -1 }), /tasks\[0\]\.radius.*negative/],
      [await area({ radius: 1e300 }), /tasks\[0\]\.radius.*10000000000/],
      [await area({ shape: 'Cone', radius: 5 }), /Cone needs halfAngle/],
      [await trace({ length: -1 }), /tasks\[0\]\.length.*negative/],
      [await trace({ direction: {} }), /tasks\[0\]\.direction.*zero/],
      [await ask({ preset: 'Blast', params: { direction: { x: 0 } } }), /params\.direction.*zero/],
      [await ask({ tasks: [{ type: 'SelectAEO' }] }), /SelectAEO.*SelectAOE/],
      [await ask({}), /"preset" or "tasks"/],
      [await track(0), /interval/],
    ] as const)
      expectProblem(reply, 'invalid_request', detail);
    expectProblem(await ask({ preset: 'Blasst' }), 'unknown_reference', /Blasst.*Blast/);

    expect((await area({ radius: 0 })).body.results).toMatchObject([{ actor: 'ada' }]);
    expect((await area({ radius: 1e10 })).body.results).toMatchObject([{ actor: 'ada' }]);
  });

  it('keeps a queued request, a tracker and an override through a kill', async () => {
    const world = await match('killed', {
      ada: [1, {}],
      bo: [2, { x: 300 }],
      cy: [2, { x: 600 }],
      di: [2, { x: 900 }],
    });
    const ada = `${world.path}/actors/ada-hero`;
    await server.put(`${ada}/target-tracker`, { preset: 'NearestFoe', interval: 1 });
    await server.put(`${ada}/target-overrides/Status.Taunted`, { target: 'di-hero' });
    const queued = await world.post('/targeting-requests', {
      preset: 'NearestFoe',
      source: 'ada-hero',
      mode: 'Async',
    });
    const { handle } = queued.body;
    const before = await server.read(`${ada}/target`);
    expect([queued.status, before]).toMatchObject([
      202,
      { target: 'di-hero', tracker: { found: 'bo-hero' } },
    ]);

    await server.restart();
    await world.running();

    expect(await server.read(`${ada}/target`)).toEqual(before);
    expect(await world.read(`/targeting-requests/${handle}`)).toEqual({ handle, status: 'Queued' });
    await world.batch([
      { type: 'updateActor', actor: 'bo-hero', location: { x: 5000 } },
      { type: 'destroyActor', actor: 'di-hero' },
      { type: 'step', seconds: 1 },
    ]);
    const events = await world.events({ types: 'target.changed,targeting.completed' });
    expect(events.slice(-3)).toMatchObject([
      { time: 0, data: { target: 'bo-hero' } },
      { data: { handle, results: [{ actor: 'cy-hero' }] } },
      { time: 1, data: { target: 'cy-hero' } },
    ]);
  });
});

describe('gameplane validate', () => {
  it('gives the file, the line and the near miss of a wrong task or preset', async () => {
    const project = tempProject({
      'Content/Aim.gameplay.yaml': [
        'targetingPresets:',
        '  Blast:',
        '    tasks:',
        '      - { type: SelectAOE, radius: 100 }',
        '      - { type: FilterObstacel }',
        'abilities:',
        '  Boom:',
        '    steps:',
        '      - { type: Target, preset: Blasst }',
      ].join('\n'),
    });

    const program = new Program(['validate', project]);

    expect(await program.exited).toBe(1);
    expect(program.stdout).toMatch(/Aim\.gameplay\.yaml:5: error: .*FilterObstacel.*FilterObstacle/);
    expect(program.stdout).toMatch(/Aim\.gameplay\.yaml:9: error: .*Blasst.*Blast/);
  });
});
