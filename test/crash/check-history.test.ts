import { expect, it } from 'vitest';
import { checkHistory } from './check-history.js';

const WORLD = 'worlds/w';

const tally = (seq, previous) => ({
  seq,
  type: 'attribute.changed',
  data: { previous, current: previous + 1 },
});

function soundHistory() {
  const events = [
    { seq: 1, type: 'feature.target-changed', data: { feature: 'A', reason: 'c1' } },
    { seq: 2, type: 'feature.target-changed', data: { feature: 'B', reason: 'c1' } },
    { seq: 3, type: 'change.stored', data: { reason: 'c1' } },
    { seq: 4, type: 'change.stored', data: { reason: 'c2' } },
  ];
  return {
    writes: [
      { id: 'c1', stream: 'control', parts: ['A', 'B'], answers: ['1', '1'] },
      { id: 'c2', stream: 'control', parts: ['A'], answers: [] },
      { id: 'c3', stream: 'control', parts: ['A'], answers: [] as string[] },
      { id: 'w1', stream: WORLD, parts: ['left', 'right'], answers: ['done'] },
      { id: 'w2', stream: WORLD, parts: ['left', 'right'], answers: [] },
    ],
    stretches: [
      { subscriber: 'poll', stream: 'control', events: structuredClone(events) },
      // It saw w2, which a crash then undid, and it was told.
      { subscriber: 'socket', stream: WORLD, events: [tally(7, 0), tally(8, 1)] },
      { subscriber: 'socket', stream: WORLD, events: [] },
    ],
    control: {
      changes: [
        { id: '1', reason: 'c1', before: { A: 'low', B: 'low' }, after: { A: 'high', B: 'high' } },
        { id: '2', reason: 'c2', before: { A: 'high' }, after: { A: 'high' } },
      ],
      targets: { A: 'high', B: 'high' },
      events,
    },
    worlds: [
      {
        stream: WORLD,
        marks: [
          { write: 'w1', part: 'left' },
          { write: 'w1', part: 'right' },
        ],
        tally: 1,
        featuresDue: ['A', 'B'],
        featuresFound: ['B', 'A'],
      },
    ],
  };
}

it('accepts a history where writes without an answer were applied or not', () => {
  expect(checkHistory(soundHistory())).toEqual([]);
});

it.each<[string, string, (history) => unknown]>([
  ['lost in control', 'an acknowledged change is missing', ({ writes }) => writes[2].answers.push('3')],
  ['lost in worlds/w', 'an acknowledged batch is missing', ({ writes }) => writes[4].answers.push('done')],
  [
    'lost in control',
    'a control cursor expired',
    ({ stretches }) => stretches.push({ ...stretches[0], events: [] }),
  ],
  ['answer-changed in control', 'a repeat got a new answer', ({ writes }) => writes[0].answers.push('9')],
  ['twice in worlds/w', 'a batch ran again', ({ worlds: [{ marks }] }) => marks.push(...marks)],
  ['twice in control', 'an event came again', ({ stretches: [{ events }] }) => events.push(events[3])],
  [
    'twice in control',
    'a schedule fired again',
    ({ control }) =>
      control.events.push(...[5, 6].map((seq) => ({ seq, type: 'schedule.started', data: { id: 's' } }))),
  ],
  ['half-applied in worlds/w', 'a batch left one actor of two', ({ worlds }) => worlds[0].marks.pop()],
  ['half-applied in worlds/w', 'a batch left only its count', ({ worlds }) => (worlds[0].tally += 1)],
  ['half-applied in worlds/w', 'a feature is not applied', ({ worlds }) => worlds[0].featuresFound.pop()],
  ['half-applied in control', 'a change lacks a feature', ({ writes }) => writes[0].parts.push('C')],
  [
    'half-applied in control',
    'a target is not its last change',
    ({ control }) => (control.targets.B = 'low'),
  ],
  [
    'half-applied in control',
    'a target slipped between two changes',
    ({ control }) => (control.changes[1].before.A = control.changes[1].after.A = control.targets.A = 'low'),
  ],
  [
    'half-applied in control',
    'a change has no event',
    ({ control, stretches }) => [control.events.pop(), stretches[0].events.pop()],
  ],
  ['gap in control', 'a subscriber missed an event', ({ stretches }) => stretches[0].events.splice(1, 1)],
  ['gap in control', 'the stored stream skips', ({ control }) => control.events.push(tally(6, 0))],
  [
    'gap in worlds/w',
    "a world's subscriber missed an event",
    ({ stretches }) => stretches[1].events.push(tally(10, 2)),
  ],
  [
    'gap in worlds/w',
    'a cursor was good across a load',
    ({ stretches }) => stretches[1].events.push(tally(9, 1)),
  ],
  [
    'phantom in control',
    'an event was sent and not stored',
    ({ stretches }) => stretches[0].events.push(tally(5, 0)),
  ],
  ['phantom in control', 'events outlived their change', ({ control }) => control.changes.pop()],
  ['phantom in worlds/w', 'an actor came from no write', ({ writes }) => writes.splice(3, 1)],
])('finds only "%s" when %s', (expected, _, spoil) => {
  const history = soundHistory();
  spoil(history);
  expect(checkHistory(history).map(({ kind, stream }) => `${kind} in ${stream}`)).toEqual([expected]);
});

it('finds a change that was stored twice', () => {
  const history = soundHistory();
  history.control.changes.push({ ...history.control.changes[1], id: '3' });
  expect(checkHistory(history)).toContainEqual({ kind: 'twice', stream: 'control', detail: 'c2 left A,A' });
});
