import { describe, expect, it } from 'vitest';
import { retime } from './retime.js';
import { nextMoment, readTimetable, startAfter } from './timetable.js';

const BLANK = {
  at: null,
  cron: null,
  timeZone: null,
  until: null,
  durationSeconds: null,
  preloadSeconds: null,
};
const read = (timing) => readTimetable({ ...BLANK, ...timing });
const ms = (time) => Date.parse(`2030-${time}Z`);
const show = (epochMs) => epochMs && new Date(epochMs).toISOString().slice(5, 16);
const berlin = { timeZone: 'Europe/Berlin' };

function starts(timing, from, count) {
  let last = ms(from);
  return Array.from({ length: count }, () => show((last = startAfter(read(timing), last))));
}

function momentAt(now, timing, position) {
  const { kind, atMs } = nextMoment(read(timing), { isPreloaded: false, endMs: null, ...position }, ms(now));
  return `${kind} ${show(atMs)}`;
}

describe('times', () => {
  it('are read in their zone, unless they carry an offset', () => {
    const times = [
      '2030-12-01T18:00',
      '2030-07-01 18:00:00',
      '2030-10-27T02:30+01:00',
      '2030-07-01T18:00:00.000Z',
    ];
    expect(times.map((at) => show(read({ at, ...berlin }).atMs))).toEqual([
      '12-01T17:00',
      '07-01T16:00',
      '10-27T01:30',
      '07-01T18:00',
    ]);
  });

  it.each([
    [{ at: '2030-12-01T18:00' }, 'Add a timeZone'],
    [{ at: '2030-03-31T02:30', ...berlin }, 'does not exist in Europe/Berlin'],
    [{ at: '2030-10-27T02:30', ...berlin }, 'Add +02:00 for the first or +01:00 for the second'],
    [{ at: '2030-02-30T18:00Z' }, 'is not a time'],
    [{ at: '2030-12-01', ...berlin }, 'is not a time'],
    [{ at: '2030-12-01T18:00Z', timeZone: 'Europe/Berln' }, 'Did you mean "Europe/Berlin"'],
    [{ at: '2030-12-01T18:00Z', until: '2030-12-01T18:00Z' }, 'after the start'],
    [{ at: '2030-12-01T18:00Z', until: '2030-12-02T18:00Z', durationSeconds: 1 }, 'either until or'],
    [{ at: '2030-12-01T18:00Z', cron: '* * * * *' }, 'either at or cron'],
    [{}, 'either at or cron'],
    [{ cron: '* * * * * *' }, 'five fields'],
    [{ cron: '61 * * * *' }, 'minute: 61'],
    [{ cron: '0 0 30 2 *' }, 'never comes'],
  ])('refuse %j', (timing, cause) => {
    expect(() => read(timing)).toThrow(cause);
  });
});

describe('cron', () => {
  it('fires once on the nights when the clocks change', () => {
    const nightly = { cron: '30 2 * * *', ...berlin };
    expect(starts(nightly, '03-30T00:00', 3)).toEqual(['03-30T01:30', '03-31T01:00', '04-01T00:30']);
    expect(starts(nightly, '10-26T00:00', 3)).toEqual(['10-26T00:30', '10-27T00:30', '10-28T01:30']);
  });

  it('stops at its end', () => {
    expect(starts({ cron: '0 18 * * *', until: '2030-12-03T18:00Z' }, '12-01T00:00', 3)).toEqual([
      '12-01T18:00',
      '12-02T18:00',
      null,
    ]);
  });

  it('fires only the last of the starts that downtime left due', () => {
    const position = { startMs: ms('12-01T18:00') };
    expect(momentAt('12-20T18:00', { cron: '0 18 * * *' }, position)).toBe('start 12-20T18:00');
    expect(momentAt('12-20T17:59', { cron: '0 18 * * *', preloadSeconds: 600 }, position)).toBe(
      'start 12-19T18:00',
    );
    expect(momentAt('12-20T00:00', { cron: '0 18 * * *', until: '2030-12-03T18:00Z' }, position)).toBe(
      'start 12-02T18:00',
    );
  });

  it('closes a window before it preloads the next, and joins windows that touch', () => {
    const timing = { cron: '0 * * * *', preloadSeconds: 3000 };
    const startMs = ms('12-01T19:00');
    expect(momentAt('12-01T18:20', timing, { startMs, endMs: ms('12-01T18:30') })).toBe('end 12-01T18:30');
    expect(momentAt('12-01T18:30', timing, { startMs })).toBe('preload 12-01T18:10');
    expect(momentAt('12-01T18:20', timing, { startMs, endMs: startMs })).toBe('start 12-01T19:00');
  });
});

describe('an edit', () => {
  const timing = { at: '2030-12-01T18:00Z', durationSeconds: 3600 };
  const running = {
    timetable: read(timing),
    startMs: null,
    lastStartMs: ms('12-01T18:00'),
    endMs: ms('12-01T19:00'),
    outcome: 'Done',
  };
  const edit = (schedule, change, now = '12-01T18:30') => {
    const { startMs, endMs } = retime(schedule, read({ ...timing, ...change }), ms(now));
    return [show(startMs), show(endMs)];
  };

  it('moves the end of an open window, and never starts it again', () => {
    expect(edit(running, { durationSeconds: 7200 })).toEqual([null, '12-01T20:00']);
    expect(edit(running, { at: '2030-12-01T19:00', ...berlin })).toEqual([null, '12-01T19:00']);
    expect(edit({ ...running, endMs: null }, { durationSeconds: 99_999 }, '12-01T19:30')).toEqual([
      null,
      null,
    ]);
  });

  it('closes the window of a start that it moves ahead', () => {
    expect(edit(running, { at: '2030-12-02T18:00Z' })).toEqual(['12-02T18:00', '12-01T18:30']);
  });

  it('revives a missed window only by making it reach the present', () => {
    const missed = { ...running, lastStartMs: null, endMs: null, outcome: 'Missed' };
    expect(edit(missed, {}, '12-01T19:30')).toEqual([null, null]);
    expect(edit(missed, { durationSeconds: 7200 }, '12-01T19:30')).toEqual(['12-01T18:00', null]);
  });

  it('neither loses a cron start that is due nor repeats one that has fired', () => {
    const hourly = { at: null, cron: '0 * * * *', durationSeconds: null };
    const due = {
      timetable: read(hourly),
      startMs: ms('12-01T18:00'),
      lastStartMs: ms('12-01T17:00'),
      endMs: null,
    };
    expect(edit(due, hourly, '12-01T18:00')).toEqual(['12-01T18:00', null]);
    const fired = { ...due, startMs: ms('12-01T19:00'), lastStartMs: ms('12-01T18:00') };
    expect(edit(fired, { ...hourly, cron: '0,30 * * * *' }, '12-01T18:00')).toEqual(['12-01T18:30', null]);
  });
});
