import { describe, expect, it } from 'vitest';
import { STOCK_SECTIONS } from '../../src/engine/world/stock.js';
import { expectProblem } from '../support/expectations.js';
import { playerOf } from '../support/players.js';
import { featureFiles, sharedServer } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';

const EXECUTIONS = ['LocalPredicted', 'LocalOnly', 'ServerInitiated', 'ServerOnly'];
/** Whether a player may start it, and may cancel it. */
const SECURITIES = {
  ClientOrServer: [true, true],
  ServerOnlyExecution: [false, true],
  ServerOnlyTermination: [true, false],
  ServerOnly: [false, false],
};
const PAIRS = EXECUTIONS.flatMap((netExecution) =>
  Object.keys(SECURITIES).map((netSecurity) => ({ netExecution, netSecurity })),
);
const hurt = { type: 'ApplyEffect', effect: 'Hurt', to: 'Targets' };

const server = sharedServer({
  key: 'root-secret',
  files: {
    ...gameFiles({
      tags: ['Input.Main', 'GameplayCue.Mark'],
      attributeSets: { Vitals: { attributes: { Health: { initial: 100 } } } },
      effects: { Hurt: { modifiers: [{ attribute: 'Health', magnitude: -10 }] } },
      targetingPresets: { Near: { tasks: [{ type: 'SelectAOE', shape: 'Sphere', radius: 100 }] } },
      abilities: {
        Trusting: { steps: [hurt, { type: 'Cue', tag: 'GameplayCue.Mark' }] },
        Checking: { steps: [hurt, { type: 'WaitTargetData', preset: 'Near' }, hurt] },
        Throwing: {
          steps: [
            { type: 'WaitTargetData', maxRange: 50 },
            { type: 'Cue', tag: 'GameplayCue.Mark' },
          ],
        },
        ...Object.fromEntries(
          PAIRS.map((pair) => [
            pair.netExecution + pair.netSecurity,
            { ...pair, steps: [{ type: 'WaitDelay', seconds: 9 }] },
          ]),
        ),
      },
      actorClasses: {
        Hero: {
          extends: 'Character',
          abilitySystem: { attributeSets: ['Vitals'], abilities: ['Trusting', 'Checking', 'Throwing'] },
        },
      },
      experiences: { Holiday: { features: ['Yule'] } },
    }),
    ...featureFiles('Yule', {
      descriptor: { BuiltInInitialFeatureState: 'Registered' },
      data: JSON.stringify({
        tags: ['Input.Sleigh'],
        actorClasses: { Reindeer: {} },
        abilities: { Jingle: {} },
      }),
    }),
  },
});

async function match(id: string) {
  const world = await createWorld(server, id, { durable: false, labels: { next: 'Yule' } });
  await world.spawn('ada');
  await world.spawn('near', 'Hero', { location: { x: 80 } });
  await world.spawn('far', 'Hero', { location: { x: 900 } });
  const player = await playerOf(server, world, 'ada');
  const health = async (actor) => (await world.read(`/actors/${actor}/attributes/Health`)).current;
  return { world, player, ada: player.world, health };
}

describe("a player's aim", () => {
  it('counts for nothing outside WaitTargetData, where the server is trusted', async () => {
    const { world, ada, health } = await match('trust');
    const aim = { targets: ['far'], location: { x: 900 } };
    await ada.post('/actors/ada/abilities/Trusting/activate', aim);
    expect(await health('far')).toBe(100);
    await world.post('/actors/ada/abilities/Trusting/activate', aim);
    expect(await health('far')).toBe(90);
    expect((await world.events({ types: 'cue' })).map(({ data }) => data.location?.x)).toEqual([
      undefined,
      900,
    ]);
  });

  it('is checked by WaitTargetData, and unseen before it', async () => {
    const { world, ada, health } = await match('check');
    await ada.post('/actors/ada/abilities/Checking/activate', { targets: ['near', 'far', 'dead'] });
    await ada.post('/actors/ada/abilities/Throwing/activate', { location: { x: 900 } });
    expect([await health('near'), await health('far')]).toEqual([90, 100]);
    expect((await world.events({ types: 'cue' }))[0].data.location.x).toBe(50);
  });
});

describe.each(PAIRS)('$netExecution with $netSecurity', ({ netExecution, netSecurity }) => {
  const ability = netExecution + netSecurity;
  const [mayStart, mayCancel] = SECURITIES[netSecurity];

  it('binds a player alike by name and by input', async () => {
    const { world, ada } = await match(ability);
    const path = `/actors/ada/abilities/${ability}`;
    await world.post('/actors/ada/abilities', { ability, input: 'Input.Main' });
    const isActive = async () => (await world.read('/actors/ada/ability-system')).abilities.at(-1).active;
    const input = (action) => () => ada.post('/actors/ada/input', { input: 'Input.Main', action });
    const byName = (verb) => () => ada.post(`${path}/${verb}`);

    expect((await ada.read(`${path}/can-activate`)).canActivate).toBe(mayStart);
    for (const [start, cancel] of [
      [byName('activate'), byName('cancel')],
      [input('Press'), input('Cancel')],
    ]) {
      expect([(await start()).text.includes('Networking'), await isActive()]).toEqual([!mayStart, mayStart]);
      await world.post(`${path}/activate`);
      expect([(await cancel()).text.includes('Networking'), await isActive()]).toEqual([
        !mayCancel,
        !mayCancel,
      ]);
      await world.post(`${path}/cancel`);
      expect(await isActive()).toBe(false);
    }
  });
});

describe('what a player learns', () => {
  it('is the same from a refusal whether or not the thing exists', async () => {
    const { ada, player } = await match('refusals');
    await createWorld(server, 'elsewhere');
    const command = async (given) => (await ada.batch([given])).body.results[0].error;
    const pairs = [
      await Promise.all(
        ['elsewhere', 'elsewhera'].map(async (id) => (await player.client.get(`/v1/worlds/${id}`)).body),
      ),
      await Promise.all(['far', 'fax'].map((actor) => command({ type: 'moveActor', actor, direction: 7 }))),
      await Promise.all(['spawnActor', 'spawnActer'].map((type) => command({ type, class: 'Reindeer' }))),
      await Promise.all([null, { type: 'runAsPlayer', player: 'far', command: {} }].map(command)),
    ];
    for (const [real, unreal] of pairs) expect([real.status, real]).toEqual([403, unreal]);
  });

  it('is nothing of a feature that is not active in its world', async () => {
    const { world, ada, player } = await match('secrets');
    const socket = await player.client.connect();
    const probe = async (tag, actorClass) => [
      (await ada.post('/actors/ada/input', { input: tag, action: 'Press' })).body,
      (await ada.post('/actors/ada/tag-queries', { query: { any: [tag] } })).body,
      (await ada.get(`/actors?class=${actorClass}`)).body,
      (await socket.subscribe({ stream: world.stream, actorClass, mode: 'CurrentAndFuture' })).snapshot,
    ];
    const listings = () =>
      Promise.all(STOCK_SECTIONS.map(({ name }) => player.client.read(`/v1/definitions/${name}`)));
    const everything = async () =>
      JSON.stringify([
        await listings(),
        await ada.read(),
        await ada.read('/definitions'),
        await ada.events(),
      ]);

    const unknown = await probe('Input.Qqqqqq', 'Qqqqqqqq');
    expect(await probe('Input.Sleigh', 'Reindeer')).toEqual(unknown);
    expect(await probe('Input.Sleigx', 'Reindeex')).toEqual(unknown);
    expect(await everything()).not.toMatch(/Yule|Holiday|Sleigh|Reindeer|Jingle|seed/);
    await server.put('/v1/policy', { rules: [{ match: 'Yule', allow: false }] });
    expectProblem(await world.choose('Holiday'), 'experience_failed');
    expect(await everything()).not.toMatch(/Yule|Holiday|Sleigh|Reindeer|Jingle|seed/);

    await server.put('/v1/policy', {});
    await world.choose('Holiday');
    expect(JSON.stringify(await listings())).toMatch(/Reindeer.*Jingle.*Holiday/);
    expect(await ada.read('/definitions')).toHaveProperty('abilities.Jingle');
    expect(JSON.stringify(await probe('Input.Sleigx', 'Reindeex'))).toContain('Input.Sleigh');
  });
});
