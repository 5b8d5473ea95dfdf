import { expect, it, vi } from 'vitest';
import { Audience } from './audience.js';
import { packCircle } from './circle.js';
import { createFilter } from './event-filter.js';
import { EventHistory } from './event-history.js';

it('encodes a batch once for all the players that it does not single out', () => {
  const history = new EventHistory([{ id: 'epoch', startSeq: 0 }], 0, {
    maxHistoryEvents: 9,
    maxHistoryBytes: 99,
  });
  const sent: unknown[] = [];
  const to = (rooms) => ({
    except: (excepted) => ({
      emit: (_name, { events }) => sent.push({ rooms, excepted, types: events.map(({ type }) => type) }),
    }),
  });
  const audience = new Audience('worlds/w', history, createFilter({}, 0), vi.fn());
  const join = vi.fn();
  const members = Array.from({ length: 50 }, (_, viewer) => ({
    viewer,
    connection: { id: `socket-${viewer}`, join, leave: vi.fn(), nsp: { to } } as never,
    hasRoomFor: () => true,
    fallBehind: vi.fn(),
  }));
  for (const member of members) audience.add(member);
  const kept = (type, circle) => ({
    type,
    viewers: packCircle(circle),
    bytes: 1,
    event: { seq: 0, at: '', type, data: {} },
  });

  history.append([kept('cue', 'all'), kept('effect.applied', [7]), kept('cheat.added', [])]);
  for (const member of members) audience.remove(member);

  expect(sent).toEqual([
    { rooms: ['socket-7'], excepted: [], types: ['cue', 'effect.applied'] },
    { rooms: join.mock.calls[0], excepted: ['socket-7'], types: ['cue'] },
  ]);
});
