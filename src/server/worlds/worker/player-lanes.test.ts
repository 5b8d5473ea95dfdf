import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { PlayerLanes } from './player-lanes.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function lanes() {
  const subject = new PlayerLanes((act) => act());
  const startMs = performance.now();
  const done: string[] = [];
  const send = (player: string, name: string, earlyMs: () => number = () => 0) =>
    subject.enter(player, {
      earliness: () => Math.max(0, earlyMs() - (performance.now() - startMs)) / 1000,
      proceed: () => done.push(`${name} at ${performance.now() - startMs}`),
    });
  return { send, done };
}

it("keeps a command that is a little early, and that player's next, and no other player's", () => {
  const { send, done } = lanes();
  send('ada', 'shot', () => 30);
  send('ada', 'release');
  send('bo', 'move');
  vi.advanceTimersByTime(100);
  expect(done).toEqual(['move at 0', 'shot at 30', 'release at 30']);
});

it('lets through at once, to be refused, one that is far too early', () => {
  const { send, done } = lanes();
  send('ada', 'shot', () => 51);
  expect(done).toEqual(['shot at 0']);
});

it('stops waiting for a cooldown that keeps being put off', () => {
  const { send, done } = lanes();
  let endMs = 0;
  send('ada', 'shot', () => (endMs += 20));
  vi.advanceTimersByTime(1000);
  expect(done).toEqual(['shot at 40']);
});
