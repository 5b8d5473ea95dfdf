import { PassThrough } from 'node:stream';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Emitter } from '../../engine/kernel/emitter.js';
import { Audience } from './audience.js';
import { createFilter } from './event-filter.js';
import { EventHistory } from './event-history.js';
import { sendServerSentEvents } from './server-sent-events.js';
import { Subscriber } from './subscriber.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function stream() {
  const limits = { maxHistoryEvents: 100, maxHistoryBytes: 1e6 };
  const history = new EventHistory([{ id: 'epoch', startSeq: 0 }], 0, limits);
  const publish = (type: string) =>
    history.append([{ event: { seq: history.head + 1, type, at: '', data: {} }, type, bytes: 1 }]);
  return { history, publish, filter: createFilter({ types: ['wanted'] }) };
}

function audienceOfOne() {
  const { history, publish, filter } = stream();
  const batches: unknown[] = [];
  const room = { emit: (_name: string, batch: unknown) => batches.push(batch) };
  const connection = { join: vi.fn(), leave: vi.fn(), nsp: { to: () => ({ except: () => room }) } } as never;
  const member = { connection, hasRoomFor: vi.fn(() => true), fallBehind: vi.fn() };
  const audience = new Audience('control', history, filter, vi.fn());
  audience.add(member);
  return { audience, member, batches, publish };
}

describe("a socket's heartbeat", () => {
  it('brings a fresh cursor every 15 s, past events that do not match', () => {
    const { batches, publish } = audienceOfOne();
    vi.advanceTimersByTime(14_999);
    publish('other');
    expect(batches).toEqual([]);
    vi.advanceTimersByTime(15_001);
    const beat = { stream: 'control', events: [], cursor: 'epoch.1' };
    expect(batches).toEqual([beat, beat]);
  });

  it('goes on while the events before its snapshot are not stored yet', () => {
    const { history, filter } = stream();
    const connection = { emit: vi.fn(), conn: { writeBuffer: [] } };
    const subscriber = new Subscriber(connection as never, { stream: 'control', history, filter } as never);
    subscriber.follow(3);
    vi.advanceTimersByTime(15_000);
    subscriber.end();
    expect(connection.emit.mock.calls).toEqual([
      ['events', { stream: 'control', events: [], cursor: 'epoch.3' }],
    ]);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('is put off by a batch', () => {
    const { batches, publish } = audienceOfOne();
    vi.advanceTimersByTime(10_000);
    publish('wanted');
    vi.advanceTimersByTime(14_999);
    expect(batches).toHaveLength(1);
    vi.advanceTimersByTime(1);
    expect(batches).toHaveLength(2);
  });

  it('is not queued for a subscriber with no room, and stops with the last subscriber', () => {
    const { member, batches } = audienceOfOne();
    member.hasRoomFor.mockReturnValue(false);
    vi.advanceTimersByTime(15_000);
    expect([batches, member.fallBehind.mock.calls, vi.getTimerCount()]).toEqual([[], [[0]], 0]);
  });
});

describe('the heartbeat of server-sent events', () => {
  it('moves the cursor with no event, until the stream ends', () => {
    const { history, publish, filter } = stream();
    const raw = Object.assign(new PassThrough({ encoding: 'utf8' }), {
      writeHead: vi.fn(),
      flushHeaders: vi.fn(),
    });
    const ending = new Emitter();
    const reply = { hijack: () => ({ raw }), getHeaders: () => ({}) } as never;
    sendServerSentEvents(reply, { history, filter, position: 0 }, [ending]);
    publish('other');
    vi.advanceTimersByTime(14_999);
    expect(raw.read()).toBeNull();
    vi.advanceTimersByTime(1);
    expect(raw.read()).toBe('id: epoch.1\n\n');
    ending.emit();
    expect(vi.getTimerCount()).toBe(0);
  });
});
