import { expect, onTestFinished, test, vi } from 'vitest';
import { Refresher } from './refresher.js';

test('a flood of requests runs the job at a bounded rate, and once more after the last', async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const [starts, leaving] = [[] as number[], new AbortController()];
  const job = async () => {
    starts.push(Date.now());
    await new Promise((resolve) => setTimeout(resolve, 100));
  };
  const refresher = new Refresher(job, 400, leaving.signal);

  for (let tick = 0; tick < 120; tick += 1) {
    refresher.request();
    await vi.advanceTimersByTimeAsync(10);
  }
  await vi.runAllTimersAsync();
  leaving.abort();
  refresher.request();

  expect(starts).toEqual([0, 500, 1000, 1500]);
});
