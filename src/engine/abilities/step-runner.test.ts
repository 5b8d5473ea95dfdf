import { expect, test } from 'vitest';
import { play, score } from '../../../test/simulation/playground.js';

const delay = (seconds: number) => ({ type: 'WaitDelay', seconds });
const PING = { type: 'WaitGameplayEvent', tag: 'Event' };

async function cast(...steps: object[]) {
  const game = await play({ abilities: { Cast: { steps } } });
  game.send('sendInput', { input: 'Input.A', action: 'Press' });
  return game;
}

test('Set, If and Repeat steer the steps, and End stops them', async () => {
  const { value } = await cast(
    { type: 'Set', variable: 'n', formula: 'source.Power / 4' },
    { type: 'Repeat', count: { formula: 'vars.n' }, steps: [score(1)] },
    { type: 'If', formula: 'vars.n > 3', steps: [score(10)], else: [score(100), { type: 'End' }] },
    score(1000),
  );
  expect(value('Score')).toBe(102);
});

test('a variable that would not be finite cancels the ability', async () => {
  const { heard } = await cast({ type: 'Set', variable: 'n', formula: '1 / 0' });
  expect(heard('ability.ended')).toMatchObject([{ cancelled: true }]);
});

test('only the first branch of a race to finish its wait goes on', async () => {
  const { send, step, value } = await cast(
    {
      type: 'Race',
      branches: [
        [delay(2), score(1)],
        [PING, score('vars.eventMagnitude')],
      ],
    },
    delay(5),
    score(100),
  );
  send('sendGameplayEvent', { tag: 'Event.Ping', magnitude: 10 });
  step(5);
  expect(value('Score')).toBe(110);
});

test.for([
  [undefined, true, 0],
  [[score(1)], false, 1],
] as const)(
  'a timeout with the steps %j takes the place of what remains',
  async ([onTimeout, cancelled, expected]) => {
    const { step, value, heard } = await cast({ ...PING, timeout: 1, onTimeout }, score(10));
    step(1);
    expect([heard('ability.ended'), value('Score')]).toMatchObject([[{ cancelled }], expected]);
  },
);

test('a release gives the time held, and a confirmation goes on from there', async () => {
  const { send, step, value } = await cast(
    { type: 'WaitInputRelease' },
    { type: 'WaitConfirm' },
    score('vars.timeHeld'),
  );
  step(1.5);
  send('sendInput', { input: 'Input.A', action: 'Release' });
  step(1);
  expect(value('Score')).toBe(0);
  send('sendInput', { action: 'Confirm' });
  expect(value('Score')).toBe(1.5);
});

test.for(['WaitInputPress', 'WaitInputRelease', 'WaitConfirm'])(
  '%s runs out if the player never answers',
  async (type) => {
    const { step, heard } = await cast({ type });
    step(60);
    expect(heard('ability.ended')).toMatchObject([{ cancelled: true }]);
  },
);

test('a Repeat that never waits is cancelled and reported', async () => {
  const { heard, system } = await cast({ type: 'Repeat', steps: [] });
  expect([heard('limit-exceeded').length, system().abilities[0]?.active]).toEqual([1, false]);
});

test('an ability that triggers itself is cut short and reported', async () => {
  const ping = { type: 'SendEvent', tag: 'Event.Ping' };
  const { activate, heard } = await play({
    abilities: { Echo: { triggers: [{ tag: 'Event' }], steps: [ping, ping] } },
  });
  activate('Echo');
  expect(heard('limit-exceeded')).toMatchObject([{ chain: expect.arrayContaining(['Echo', 'Event.Ping']) }]);
});

test('a system on a player state outlives its avatar, and spawns the next', async () => {
  const steps = [
    score(1),
    { type: 'DestroyActor' },
    delay(1),
    { type: 'SpawnActor', class: 'Body', asAvatar: true },
  ];
  const { world, set, step, system } = await play({
    abilities: { Respawn: { triggers: [{ tag: 'Event.Death' }], steps } },
  });
  world.run({ type: 'spawnActor', id: 'soul', class: 'Soul' });
  world.run({ type: 'spawnActor', id: 'body', class: 'Body', playerState: 'soul' });
  set('Health', 0, 'body');
  expect(system('soul').avatar).toBeNull();
  step(1);
  expect(system(String(system('soul').avatar))).toMatchObject({
    owner: 'soul',
    attributes: { Score: { base: 1 } },
  });
});
