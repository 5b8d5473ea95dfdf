import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { hasTag } from '../../src/client/index.js';
import { play } from '../../src/client/world/prediction/index.js';
import { Dice } from '../fixtures/dice.js';
import { DUEL, EXECUTIONS, SECURITIES } from '../fixtures/duel.js';
import type { ProxyOptions } from '../support/proxy.js';
import { proxyFor, sdkFor } from '../support/sdk.js';
import { featureFiles, sharedServer, until } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';

const frost = {
  abilities: { Snowball: { cost: 'Bullet', steps: [{ type: 'Commit' }] } },
  actions: [{ type: 'AddAbilities', actorClass: 'Duelist', abilities: ['Snowball'] }],
  experiences: { Snow: { features: ['Frost'] } },
};
const server = sharedServer({
  files: {
    ...gameFiles(DUEL),
    ...featureFiles('Frost', {
      data: JSON.stringify(frost),
      descriptor: { BuiltInInitialFeatureState: 'Registered' },
    }),
  },
});

async function join(id: string, settings: object = {}, weather: Partial<ProxyOptions> = { delayMs: 20 }) {
  const world = await createWorld(server, id, { experience: 'Duel', durable: false, ...settings });
  const { token } = (await world.post('/players', { id: 'ada' })).body;
  const proxy = await proxyFor(server, weather);
  const player = await play(sdkFor(proxy, { key: token }), id);
  const cues: string[] = [];
  player.on('cue', ({ tag, event }) => cues.push(`${tag.split('.')[1]} ${event}`));
  const value = (name: string) => player.system.attributes[name].current;
  const settled = () => until(() => player.pendingCount === 0, 'the verdicts');
  /** What is drawn of the system, after each event and each change, with repeats left out. */
  const frames: string[] = [];
  const draw = () => {
    const { attributes, tags, effects, abilities, cues: running } = player.system;
    const active = abilities
      .filter(({ activations }) => activations.length > 0)
      .map(({ ability }) => ability);
    const frame = JSON.stringify([
      attributes,
      Object.entries(tags).map(String).sort(),
      effects.map(({ effect }) => effect),
      active,
      running,
    ]);
    if (frame !== frames.at(-1)) frames.push(frame);
  };
  player.on('change', draw);
  player.mirror.on('event', draw);
  draw();
  return { world, proxy, player, cues, frames, value, settled };
}

describe('a prediction', () => {
  it('shows cost, cooldown, tags, modifiers and cues at once, and does not change when it is accepted', async () => {
    const { world, player, cues, frames, value, settled } = await join('accepted');
    await world.post('/actors/ada/effects', { effect: 'Blessing' });
    await until(() => value('Power') === 15);
    frames.length = 0;

    const outcome = player.activate('rage');
    expect([value('Ammo'), value('Power'), player.cooldownOf('Rage')]).toEqual([999, 30, 60]);
    expect(Object.keys(player.system.tags)).toEqual(['Cooldown.Rage', 'Status.Furious', 'Status.Roaring']);
    expect(cues).toEqual(['Fury OnActive', 'Fury WhileActive']);
    expect(await player.activate('Rage')).toMatchObject({ ok: false, reason: 'Cooldown' });

    expect(await outcome).toEqual({ ok: true });
    await settled();
    expect([frames.length, cues.length]).toEqual([1, 2]);
    expect(player.system).toBe(player.mirror.systemOf('ada'));
    expect(await world.events({ types: 'ability.refused' })).toEqual([]);
  });

  it('is wholly undone when it is rejected', async () => {
    const { world, player, cues, value } = await join('rejected', {}, { delayMs: 200 });
    const before = player.system;
    const outcome = player.activate('Rage');
    expect(value('Power')).toBe(20);
    await world.post('/actors/ada/effects', { effect: 'Stun' });

    expect(await outcome).toMatchObject({ ok: false, reason: 'TagsBlocked' });
    expect(player.system).toEqual({
      ...before,
      tags: { 'Status.Stunned': 1 },
      effects: [expect.objectContaining({ effect: 'Stun' })],
    });
    expect(cues).toEqual(['Fury OnActive', 'Fury WhileActive', 'Fury Removed']);
  });

  it('leaves out executions, ticks, removals and chance', async () => {
    const { world, player, value, settled } = await join('unforeseen');
    await world.post('/actors/ada/effects', { effect: 'Blessing' });
    await until(() => value('Power') === 15);
    void player.activate('Gamble');
    expect([value('Ammo'), value('Power'), hasTag(player.system, 'Status.Drained')]).toEqual([
      1000,
      15,
      true,
    ]);
    await settled();
    expect([value('Ammo') > 1000, value('Power')]).toEqual([true, 10]);
  });

  it('goes past WaitTargetData only with an aim', async () => {
    const { player, value, settled } = await join('aimed');
    const places: unknown[] = [];
    player.on('cue', ({ location }) => places.push(location));
    void player.activate('Lob', { location: { x: 500 } });
    expect([value('Ammo'), places]).toEqual([999, [{ x: 100, y: 0, z: 0 }]]);
    void player.activate('Lob');
    expect(value('Ammo')).toBe(999);
    await player.sendTargetData('Lob', { location: { x: 5 } });
    await settled();
    expect([value('Ammo'), places.length]).toEqual([998, 2]);
  });

  it('is not counted twice when a new snapshot already holds it', async () => {
    const { world, proxy, player, cues, frames, settled } = await join('covered', {}, { delayMs: 150 });
    void player.activate('Rage');
    await until(async () => (await world.events({ types: 'prediction.*' })).length > 0);
    proxy.cutAll();
    player.mirror.refresh();
    await settled();
    expect([frames.length, cues.length]).toEqual([2, 2]);
  });

  it('does not flicker on a system whose effects are hidden', async () => {
    const { player, frames, settled } = await join('minimal', { experience: 'Haunting' });
    void player.activate('Rage');
    await settled();
    expect([frames.length, player.cooldownOf('Rage')]).toEqual([2, null]);
  });

  it("takes up a feature's abilities in a running match", async () => {
    const { world, player, value, settled } = await join('season');
    await world.choose('Snow');
    await until(async () => {
      const [before, outcome] = [value('Ammo'), player.activate('Snowball')];
      const isPredicted = value('Ammo') === before - 1;
      await outcome;
      await settled();
      return isPredicted;
    });
    expect(player.mirror.world.activeFeatures).toEqual(['Frost']);
  });

  it('follows the table of net policies', async () => {
    const { player, cues, value, settled } = await join('policies', {}, {});
    for (const execution of EXECUTIONS) {
      for (const security of SECURITIES) {
        const [mayStart, before] = [
          ['ClientOrServer', 'ServerOnlyTermination'].includes(security),
          value('Ammo'),
        ];
        cues.length = 0;
        const outcome = player.activate(execution + security);
        const atOnce = { paid: before - value('Ammo'), cues: cues.length };
        const { ok } = await outcome;
        await settled();
        expect({ execution, security, ok, atOnce, paid: before - value('Ammo'), cues: cues.length }).toEqual({
          execution,
          security,
          ok: mayStart,
          atOnce: {
            paid: Number(mayStart && execution === 'LocalPredicted'),
            cues: Number(mayStart && execution.startsWith('Local')),
          },
          paid: Number(mayStart && execution !== 'LocalOnly'),
          cues: Number(mayStart),
        });
      }
    }
  });
});

describe('a player on a bad network', () => {
  it.each([1, 2, 3])(
    'sees each shot once, gets back each that is refused, and never beats the cooldown: seed %i',
    async (seed) => {
      const settings = { clock: 'Realtime', durable: seed === 1 };
      const { world, proxy, player, cues, value, settled } = await join(`storm-${seed}`, settings, {
        seed,
        delayMs: 50,
        jitterMs: 30,
      });
      const dice = new Dice(seed);
      const outcomes: Promise<{ ok: boolean }>[] = [];
      const flickers: string[] = [];
      let [shots, refused, mostPending] = [0, 0, 0];
      // An undo is announced a moment before its outcome is given, so each change is judged a moment later too.
      const judge = () =>
        value('Ammo') !== 1000 - shots + refused &&
        flickers.push(`${value('Ammo')} after ${shots} less ${refused}`);
      player.on('change', () => setImmediate(judge));

      proxy.weather.cutChance = 0.02;
      while (shots < 30) {
        if (player.canActivate('Shoot').ok) {
          shots += 1;
          outcomes.push(
            player.press('Input.Fire').then((outcome) => ((refused += Number(!outcome.ok)), outcome)),
          );
          mostPending = Math.max(mostPending, player.pendingCount);
          if (shots % 10 === 5) await world.post('/actors/ada/effects', { effect: 'Stun' });
        }
        await sleep(dice.between(1, 8));
      }
      proxy.weather.cutChance = 0;
      await Promise.all(outcomes);
      await settled();

      const times = (await world.events({ types: 'ability.committed' })).map(({ time }) => time);
      expect([flickers, cues.length, times.length]).toEqual([[], shots, shots - refused]);
      expect([refused > 0, mostPending > 1]).toEqual([true, true]);
      expect(times.filter((time, index) => time - times[index - 1] < 0.08 - 1e-6)).toEqual([]);
      await until(() => player.system === player.mirror.systemOf('ada'));
    },
  );

  it('moves by its latest wish, with few commands', async () => {
    const { world, player } = await join('steering');
    for (let yaw = 0; yaw <= 90; yaw += 1) player.move({ x: 1 }, { yaw });
    await until(() => player.avatar.rotation.yaw === 90);
    expect(await world.events({ types: 'actor.updated' })).toHaveLength(2);
  });
});
