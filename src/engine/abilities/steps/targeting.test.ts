import { expect, test } from 'vitest';
import { score, type SystemView } from '../../../../test/simulation/playground.js';
import { at, range, sphere, trace } from '../../../../test/simulation/range.js';

const hit = { ...score(1), to: 'Targets' };
const target = (preset: string, origin = 'Self') => ({ type: 'Target', preset, origin });
const waitFor = (fields: object) => ({ type: 'WaitTargetData', ...fields });

async function casting(...steps: object[]) {
  const scene = await range({
    abilities: { Cast: { steps } },
    effects: { Spark: { cues: ['Event.Ping'] } },
    targetingPresets: { Near: { tasks: [sphere({ curve: 'Sizes.Reach' })] }, Shot: { tasks: [trace(1000)] } },
  });
  scene.spawn('near', 'Runner', at(100));
  scene.spawn('far', 'Runner', at(300));
  const scoreOf = (actor: string) =>
    (scene.world.read({ type: 'getAbilitySystem', actor }) as SystemView).attributes.Score?.current;
  return {
    ...scene,
    cast: (fields = {}) => scene.send('activateAbility', { ability: 'Cast', ...fields }),
    offer: (fields: object) =>
      scene.world.attempt({ type: 'sendTargetData', actor: 'me', ability: 'Cast', ...fields }),
    hits: () => ['near', 'far'].map(scoreOf),
  };
}

test("Target replaces the caller's targets with what its preset finds at the ability's level", async () => {
  const { cast, send, hits } = await casting(target('Near'), hit);
  cast({ targets: ['far'] });
  expect(hits()).toEqual([1, 0]);
  send('grantAbility', { ability: 'Cast', level: 3 });
  cast();
  expect(hits()).toEqual([2, 1]);
});

test('Target can start from the target location, and cancels without one', async () => {
  const { cast, hits } = await casting(target('Near', 'TargetLocation'), hit);
  expect(cast()).toMatchObject({ state: 'Cancelled' });
  cast({ location: at(350) });
  expect(hits()).toEqual([0, 1]);
});

test("a hit's location and normal reach the cue", async () => {
  const { world, cast } = await casting(target('Shot'), {
    type: 'ApplyEffect',
    effect: 'Spark',
    to: 'Targets',
  });
  cast();
  expect(world.takeEvents().filter(({ type }) => type.startsWith('cue'))).toMatchObject([
    { data: { actor: 'near', location: at(90), normal: at(-1) } },
  ]);
});

test('WaitTargetData keeps only the targets that its preset selects, sent early or late', async () => {
  const { cast, offer, hits } = await casting(waitFor({ preset: 'Near' }), hit);
  cast({ targets: ['near', 'far'] });
  expect(hits()).toEqual([1, 0]);
  cast();
  expect(offer({ location: at(1) })).toMatchObject({ error: { code: 'not_waiting' } });
  offer({ targets: ['far', 'gone', 'near', 'near'] });
  expect(hits()).toEqual([2, 0]);
  expect(offer({ targets: ['near'] })).toMatchObject({ error: { code: 'not_waiting' } });
});

test('maxRange pulls a location back', async () => {
  const { cast, offer, hits } = await casting(
    waitFor({ maxRange: 350 }),
    target('Near', 'TargetLocation'),
    hit,
  );
  cast();
  offer({ location: at(1e9) });
  cast({ location: at(50) });
  expect(hits()).toEqual([1, 1]);
});

test('what the caller sent and the wait did not check is dropped', async () => {
  const byRange = await casting(waitFor({ maxRange: 10 }), hit);
  byRange.cast({ targets: ['far'], location: at(1) });
  const byPreset = await casting(waitFor({ preset: 'Near' }), target('Near', 'TargetLocation'), hit);
  byPreset.cast({ targets: ['near'], location: at(300) });
  expect([...byRange.hits(), ...byPreset.hits()]).toEqual([0, 0, 0, 0]);
});

test('waiting for a location keeps the targets that an earlier step found', async () => {
  const { cast, offer, hits } = await casting(target('Near'), waitFor({ maxRange: 10 }), hit);
  cast();
  offer({ location: at(1), targets: ['far'] });
  expect(hits()).toEqual([1, 0]);
});

test('WaitTargetData times out', async () => {
  const { cast, step, offer } = await casting(waitFor({ preset: 'Near', timeout: 1 }), hit);
  cast();
  step(1);
  expect(offer({ targets: ['near'] })).toMatchObject({ error: { code: 'not_waiting' } });
});

test('PushTargetOverride lasts as long as its ability', async () => {
  const { cast, send, step, heard } = await casting(
    { type: 'PushTargetOverride', tag: 'State.A' },
    { type: 'WaitDelay', seconds: 1 },
  );
  send('setTargetTracker', { preset: 'Near', interval: 10 });
  cast({ targets: ['far', 'near'] });
  step(1);
  cast();
  expect(heard('target.changed').map((data) => data.target)).toEqual(['near', 'far', 'near']);
});
