import { describe, expect, it } from 'vitest';
import { createFilter } from './event-filter.js';
import { EventHistory } from './event-history.js';

const everything = createFilter({});
const EPOCHS = [
  { id: 'old', startSeq: 0 },
  { id: 'new', startSeq: 3 },
];

function historyOf(types: string, limits = {}, bytes = 10) {
  const history = new EventHistory(EPOCHS, 0, { maxHistoryEvents: 100, maxHistoryBytes: 1e9, ...limits });
  const events = types.split('').map((type, index) => ({ seq: index + 1, type, at: '', data: {} }));
  history.append(events.map((event) => ({ event, type: event.type, bytes })));
  return history;
}

describe('a history', () => {
  it('takes back the cursor of every position that it holds', () => {
    const history = historyOf('aaaaa');
    const positions = [0, 1, 2, 3, 4, 5];
    expect(positions.map((position) => history.positionOf(history.cursorAt(position)))).toEqual(positions);
  });

  it("takes a cursor only within its own epoch's range", () => {
    const history = historyOf('aaaaa');
    expect([history.positionOf('old.3'), history.positionOf('new.3')]).toEqual([3, 3]);
    for (const cursor of ['old.4', 'new.2', 'new.6', 'other.3', 'new.', ''])
      expect(() => history.positionOf(cursor)).toThrow('Take a new snapshot');
  });

  it.each([{ maxHistoryEvents: 2 }, { maxHistoryBytes: 29 }])('drops its oldest events past %j', (limits) => {
    const history = historyOf('abcde', limits);
    expect(history.read(history.tail, everything, 10).events.map(({ type }) => type)).toEqual(['d', 'e']);
    expect(() => history.positionOf('old.2')).toThrow('older than the 2 events');
  });

  it('reads past what does not match, and stops at the limit', () => {
    const [history, filter] = [historyOf('abbabb'), createFilter({ types: ['a'] })];
    expect(history.read(1, filter, 1)).toMatchObject({ events: [{ seq: 4 }], position: 4 });
    expect(history.read(4, filter, 1)).toEqual({ events: [], position: 6 });
  });

  it('gives large events a few at a time, but always one', () => {
    expect(historyOf('aaa', {}, 5_000_000).read(0, everything, 10).position).toBe(1);
  });
});
