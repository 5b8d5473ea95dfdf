import { describe, expect, it } from 'vitest';
import { playerOf } from '../support/players.js';
import { sharedServer } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';

const MODES = ['Full', 'Mixed', 'Minimal'];
const system = (replicationMode) => ({ attributeSets: ['Vitals'], abilities: ['Dash'], replicationMode });

const server = sharedServer({
  key: 'root-secret',
  files: gameFiles({
    tags: ['Ability.Dash', 'Status.Hexed', 'GameplayCue.Hexed'],
    attributeSets: { Vitals: { attributes: { Armor: {} } } },
    abilities: { Dash: { tags: ['Ability.Dash'], steps: [{ type: 'WaitDelay', seconds: 9 }] }, Croak: {} },
    effects: {
      Curse: {
        duration: 5,
        modifiers: [{ attribute: 'Armor', magnitude: -7 }],
        cues: ['GameplayCue.Hexed'],
        components: [
          { type: 'TargetTags', tags: ['Status.Hexed'] },
          { type: 'BlockAbilityTags', tags: ['Ability.Dash'] },
          { type: 'CancelAbilityTags', tags: ['Ability.Dash'] },
          { type: 'Abilities', abilities: ['Croak'] },
        ],
      },
    },
    actorClasses: {
      ...Object.fromEntries(
        MODES.map((mode) => [mode, { extends: 'PlayerState', abilitySystem: system(mode) }]),
      ),
      Heir: { extends: 'Minimal', abilitySystem: {} },
      Knight: { extends: 'Character', abilitySystem: system('Mixed') },
    },
  }),
});

/** Curses the system that `pawn` uses, and gives all that each player can then get hold of, by channel. */
async function observe(id: string, stateClass: string, pawnClass: string, viewer: string) {
  const world = await createWorld(server, id, { durable: false });
  await world.spawn('state', stateClass);
  await world.spawn('pawn', pawnClass, { playerState: 'state' });
  await world.spawn('stranger');
  const { client, world: seen } = await playerOf(server, world, viewer);
  const { stream } = world;
  const [socket, resumed, sse] = [
    await client.connect(),
    await client.connect(),
    await client.listen(`/v1/events?stream=${stream}`),
  ];
  const { cursor } = await socket.subscribe({ stream });

  const dash = { type: 'activateAbility', actor: 'pawn', ability: 'Dash' };
  await world.batch([dash, { type: 'applyEffect', actor: 'pawn', effect: 'Curse' }, dash]);
  const refusals = [
    (await seen.batch([dash])).body,
    (await seen.get('/actors/pawn/abilities/Dash/can-activate')).body,
  ];
  await world.spawn('last');
  await resumed.subscribe({ stream, after: cursor });
  for (const each of [socket, resumed, sse]) await each.receives(({ data }) => data.actor === 'last');
  const polled = await seen.events({}, cursor);
  expect([socket.events, resumed.events, sse.events.slice(-polled.length)]).toEqual([polled, polled, polled]);
  return {
    refusals,
    explanation: await seen.read('/actors/pawn/attributes/Armor'),
    views: [
      polled,
      (await socket.subscribe({ stream, mode: 'CurrentAndFuture' })).snapshot,
      await seen.read('/actors'),
      await seen.read('/actors/pawn'),
      await seen.read('/actors/pawn/ability-system'),
    ],
  };
}

const names = (value, name) => JSON.stringify(value).includes(name);

describe('replication', () => {
  it.each([
    ['Full', 'Hero', 'stranger', true, false],
    ['Full', 'Hero', 'state', true, true],
    ['Mixed', 'Hero', 'stranger', false, false],
    ['Mixed', 'Hero', 'state', true, true],
    ['Mixed', 'Hero', 'pawn', true, true],
    ['Minimal', 'Hero', 'stranger', false, false],
    ['Minimal', 'Hero', 'state', false, true],
    ['Heir', 'Hero', 'pawn', false, true],
    ['PlayerState', 'Knight', 'state', true, true],
  ])(
    'of %s and %s shows the %s effects: %s, grants: %s, on every channel',
    async (state, pawn, viewer, effects, grants) => {
      const { views, refusals, explanation } = await observe(
        [state, pawn, viewer].join('-'),
        state,
        pawn,
        viewer,
      );
      for (const view of views) {
        expect(['Status.Hexed', 'GameplayCue.Hexed', '-7'].filter((name) => !names(view, name))).toEqual([]);
        expect([names(view, 'Curse'), names(view, 'Croak')]).toEqual([effects, grants]);
      }
      expect([names(explanation, 'Curse'), names(refusals, 'Curse')]).toEqual([effects, effects && grants]);
    },
  );

  it("keeps an earlier actor's history from a later one of its id", async () => {
    const world = await createWorld(server, 'reborn');
    await world.spawn('ada', 'Knight');
    await world.batch([
      { type: 'applyEffect', actor: 'ada', effect: 'Curse' },
      { type: 'destroyActor', actor: 'ada' },
      { type: 'spawnActor', id: 'ada', class: 'Knight' },
    ]);
    const events = await (await playerOf(server, world, 'ada')).world.events();
    expect([names(events, 'Status.Hexed'), names(events, 'Curse')]).toEqual([true, false]);
  });

  it('pages actors for a player as for a key', async () => {
    const world = await createWorld(server, 'paged');
    for (const id of ['a', 'b']) await world.spawn(id);
    const { world: seen } = await playerOf(server, world, 'a');
    const { next } = await seen.read('/actors?limit=1');
    expect((await seen.read(`/actors?limit=1&page=${next}`)).items).toMatchObject([{ id: 'b' }]);
  });
});
