import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LADDER, neededRank, rankOf } from './ladder.js';
import { LocalFeatures } from './local-features.js';
import { Walker } from './walker.js';

const need = (name, fields = {}) => ({ name, activate: true, optional: false, ...fields });
const DEPENDENCIES = {
  Winter: [need('Weather'), need('Textures', { activate: false })],
  Shop: [need('Weather', { optional: true })],
};
const ALL_UP = { Weather: 'Active', Textures: 'Loaded', Winter: 'Active', Shop: 'Active' };
const ALL_DOWN = { Weather: 'Registered', Textures: 'Registered', Winter: 'Registered', Shop: 'Registered' };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function rig(states, game: (transition) => unknown = () => undefined) {
  const features = new LocalFeatures(states);
  const steps: string[] = [];
  const transition = (each) => (steps.push(`${each.step} ${each.feature}`), game(each));
  const walker = new Walker(features, { transition }, () => undefined);
  const after = async (ms = 0) => (await vi.advanceTimersByTimeAsync(ms), steps.splice(0));
  const tell = (desired, denied: string[] = [], actions = {}) => {
    walker.follow({
      desired,
      denied,
      order: Object.keys(desired),
      dependencies: DEPENDENCIES,
      actions,
      version: '',
    });
    return after();
  };
  return { features, walker, tell, after };
}

test('it goes up in order and down in reverse, a step at a time', async () => {
  const { tell } = rig({ weather: 'Registered' });

  expect((await tell({ Weather: 'Active', Winter: 'Active' })).join()).toBe(
    'load Weather,activate Weather,register Winter,load Winter,activate Winter',
  );
  expect((await tell({ Weather: 'Loaded', Winter: 'Registered' })).join()).toBe(
    'deactivate Winter,unload Winter,deactivate Weather',
  );
});

test('a failure stops only those that require the feature, and is tried again', async () => {
  let isBroken = true;
  const { features, tell, after } = rig(ALL_DOWN, ({ feature }) => {
    if (isBroken && feature === 'Weather') throw new Error('No pak');
  });

  expect(await tell(ALL_UP)).toEqual(['load Weather', 'load Textures', 'load Shop', 'activate Shop']);
  expect(features.report()).toMatchObject({
    Weather: { state: 'ErrorLoading', error: { code: 'load_failed', message: 'No pak' } },
    Winter: { state: 'ErrorWaitingForDependencies' },
  });
  expect(await after(30_000)).toEqual(['load Weather']);
  isBroken = false;
  await after(30_000);
  expect(features.report().Winter).toEqual({ state: 'Active', error: null, held: false });
});

test('taking a change back clears its error', async () => {
  const { features, tell } = rig(ALL_DOWN, () => Promise.reject(new Error('No pak')));
  await tell(ALL_UP);

  expect(await tell(ALL_DOWN)).toEqual([]);
  expect(Object.values(features.report()).filter(({ error }) => error)).toEqual([]);
});

test('a hold keeps a feature and what it needs, until it is denied', async () => {
  const { features, tell } = rig({ ...ALL_UP, Textures: 'Active' });
  features.hold('winter');

  expect(await tell(ALL_DOWN)).toEqual(['deactivate Shop', 'unload Shop', 'deactivate Textures']);
  expect(features.report()).toMatchObject({
    Winter: { state: 'Active', held: true },
    Weather: { state: 'Active', held: true },
    Textures: { state: 'Loaded', held: true },
    Shop: { held: false },
  });
  expect((await tell(ALL_DOWN, ['Winter'])).join()).toBe(
    'deactivate Winter,unload Winter,unload Textures,deactivate Weather,unload Weather',
  );
});

test('a step that is put off is asked for again, and may not be put off once denied', async () => {
  const { features, tell, after } = rig(ALL_UP, () => 'hold');
  const desired = { ...ALL_UP, Winter: 'Loaded' };

  await tell(desired);
  expect(await after(5000)).toEqual(['deactivate Winter']);
  expect(features.report().Winter).toEqual({ state: 'Active', error: null, held: true });
  expect(await tell(desired, ['Winter'])).toEqual(['deactivate Winter']);
  expect(features.report().Winter).toMatchObject({
    state: 'Active',
    error: { code: 'deactivate_failed' },
    held: false,
  });
});

test("a denial does not wait for another feature's step, and aborts its own", async () => {
  const { features, tell } = rig({ ...ALL_UP, Shop: 'Loaded' }, ({ step, signal }) =>
    step === 'activate' ? new Promise((_, reject) => signal.addEventListener('abort', reject)) : undefined,
  );
  expect(await tell(ALL_UP)).toEqual(['activate Shop']);

  expect(await tell({ ...ALL_UP, Winter: 'Loaded' }, ['Winter'])).toEqual(['deactivate Winter']);
  expect(features.report().Shop.state).toBe('Activating');
  await tell({ ...ALL_UP, Winter: 'Loaded', Shop: 'Loaded' }, ['Winter', 'Shop']);
  expect(features.report().Shop).toEqual({ state: 'Loaded', error: null, held: false });
});

test('a feature that is no longer listed goes down, with the actions that it came with', async () => {
  const given = [];
  const { features, tell } = rig({}, ({ actions }) => given.push(actions));
  const named = (value) =>
    Object.fromEntries([
      ['__proto__', value],
      ['constructor', value],
    ]);
  await tell(named('Registered'), [], named([{ type: 'External' }]));

  expect(await tell({})).toEqual(['unregister constructor', 'unregister __proto__']);
  expect(given).toEqual(Array.from({ length: 4 }, () => [{ type: 'External' }]));
  await tell({});
  expect(features.report()).toEqual({});
});

test('whatever fails or is held, no feature stands above what it requires, and all arrive in the end', async () => {
  const rank = fc.nat(3);
  const turn = fc.record({
    ranks: fc.tuple(rank, rank, rank, rank),
    ms: fc.nat(40),
    held: fc.option(fc.constantFrom(...Object.keys(ALL_UP))),
  });
  const outcomes = fc.array(fc.constantFrom('done', 'done', 'hold', 'fail'), { maxLength: 30, size: 'max' });

  await fc.assert(
    fc.asyncProperty(fc.array(turn, { minLength: 1 }), outcomes, async (turns, script) => {
      const [left, breaches] = [[...script], []];
      const inGame = { Weather: 0, Textures: 0, Winter: 0, Shop: 0 };
      const { features, walker, tell, after } = rig({}, async ({ feature, from, to }) => {
        await new Promise((resolve) => setTimeout(resolve, 10));
        const outcome = left.shift() ?? 'done';
        if (outcome === 'fail') throw new Error('No');
        if (outcome === 'hold') return outcome;
        if (inGame[feature] !== rankOf(from)) breaches.push(`${feature} was not ${from}`);
        inGame[feature] = rankOf(to);
        for (const each of DEPENDENCIES.Winter)
          if (inGame[each.name] < neededRank(inGame.Winter, each)) breaches.push(`${each.name} is too low`);
      });
      let wanted;
      for (const {
        ranks: [weather, textures, Winter, Shop],
        ms,
        held,
      } of turns) {
        wanted = {
          Weather: Math.max(weather, Winter, Shop),
          Textures: Math.max(textures, Math.min(Winter, 2)),
          Winter,
          Shop,
        };
        const release = features.hold(held ?? 'none');
        await tell(
          Object.fromEntries(Object.entries(wanted).map(([name, each]) => [name, LADDER[each as number]])),
        );
        await after(ms);
        release();
        walker.advance();
      }
      await after(31 * 30_000);

      expect({ inGame, breaches }).toEqual({ inGame: wanted, breaches: [] });
    }),
    { seed: 1, numRuns: 300 },
  );
});
