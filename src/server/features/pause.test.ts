import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Pause } from './pause.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function pauseWith(timeouts: Record<string, number>) {
  const onChange = vi.fn();
  const pause = new Pause(onChange);
  for (const [tag, seconds] of Object.entries(timeouts)) pause.put(tag, seconds);
  const tagsAfter = (milliseconds: number) => {
    vi.advanceTimersByTime(milliseconds);
    return pause.pausers.map(({ tag }) => tag);
  };
  return { pause, onChange, tagsAfter };
}

describe('a pause', () => {
  it('counts from the start of the deactivation, and ends with its last pauser', async () => {
    const { pause, tagsAfter } = pauseWith({ short: 1, long: 3 });
    expect(tagsAfter(60_000)).toEqual(['short', 'long']);
    pause.startCounting();
    const resumed = vi.fn();
    void pause.waitOut().then(resumed);
    expect([tagsAfter(999), tagsAfter(1), tagsAfter(1999)]).toEqual([['short', 'long'], ['long'], ['long']]);
    await vi.advanceTimersByTimeAsync(0);
    expect(resumed).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(resumed).toHaveBeenCalledOnce();
  });

  it('counts a pauser that is added or changed meanwhile from that same start', () => {
    const { pause, tagsAfter } = pauseWith({ changed: 5 });
    pause.startCounting();
    tagsAfter(4000);
    pause.put('changed', 10);
    pause.put('added', 6);
    expect([tagsAfter(1999), tagsAfter(1), tagsAfter(4000)]).toEqual([['changed', 'added'], ['changed'], []]);
  });

  it('is used up at once while overruled, but only by a deactivation', () => {
    const { pause, tagsAfter } = pauseWith({ match: 600 });
    pause.overrule(true);
    expect(tagsAfter(1000)).toEqual(['match']);
    pause.startCounting();
    expect(tagsAfter(0)).toEqual([]);
  });

  it('keeps a pauser that came too late for the next deactivation', () => {
    const { pause, tagsAfter } = pauseWith({});
    pause.startCounting();
    pause.put('late', 1);
    pause.stopCounting();
    expect(tagsAfter(5000)).toEqual(['late']);
  });

  it('reports no change for a pauser that is put again as it is, or removed twice', () => {
    const { pause, onChange } = pauseWith({ same: 5 });
    pause.put('same', 5);
    pause.remove('same');
    pause.remove('same');
    expect(onChange).toHaveBeenCalledTimes(2);
  });
});
