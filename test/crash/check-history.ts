import { isDeepStrictEqual as areEqual } from 'node:util';
import type { ControlRemains, History, Stream, Stretch, WorldRemains, Write } from './history.js';

export interface Violation {
  readonly kind: 'lost' | 'twice' | 'half-applied' | 'answer-changed' | 'gap' | 'phantom';
  readonly stream: Stream;
  readonly detail: string;
}

type Findings = Generator<[Violation['kind'], string]>;
type Marks = WorldRemains['marks'];

/** Every way in which a history breaks the guarantees. */
export function checkHistory(history: History): Violation[] {
  const { control, worlds } = history;
  const within = (stream: Stream, marks: Marks, findings: Findings[]): Violation[] => {
    const writes = history.writes.filter((write) => write.stream === stream);
    return [checkWrites(writes, marks), ...findings]
      .flatMap((each) => [...each])
      .map(([kind, detail]) => ({ kind, stream, detail }));
  };
  const stretchesOf = (stream: Stream): Stretch[] =>
    history.stretches.filter((each) => each.stream === stream);
  const changeMarks = control.changes.flatMap(({ reason, after }) =>
    Object.keys(after).map((part) => ({ write: reason, part })),
  );
  return [
    ...within('control', changeMarks, [
      checkTargets(control),
      checkChangeEvents(control),
      checkFirings(control),
      checkNumbering({ subscriber: 'the stored stream', events: control.events }),
      ...checkControlSubscribers(stretchesOf('control'), control),
    ]),
    ...worlds.flatMap((world) =>
      within(world.stream, world.marks, [
        checkWorld(world),
        ...stretchesOf(world.stream).flatMap((stretch) => [checkNumbering(stretch), checkTallies(stretch)]),
      ]),
    ),
  ];
}

function* checkWrites(writes: readonly Write[], marks: Marks): Findings {
  const left = new Map<string, string[]>();
  for (const { write, part } of marks) left.set(write, [...(left.get(write) ?? []), part]);
  for (const { id, parts, answers } of writes) {
    const found = left.get(id) ?? [];
    left.delete(id);
    if (new Set(answers).size > 1) yield ['answer-changed', `${id} was answered ${answers.join(' and ')}`];
    if (found.length === 0) {
      if (answers.length > 0) yield ['lost', `${id} was acknowledged and left nothing`];
    } else if (new Set(found).size < found.length) yield ['twice', `${id} left ${found.join()}`];
    else if (!areEqual(found.toSorted(), parts.toSorted()))
      yield ['half-applied', `${id} left ${found.join()} of ${parts.join()}`];
  }
  for (const id of left.keys()) yield ['phantom', `${id} was never sent`];
}

/** A change's `before` is read from the stored targets, so the chain checks them after each crash, not only the last. */
function* checkTargets({ changes, targets }: ControlRemains): Findings {
  const due = new Map<string, unknown>();
  for (const { id, before, after } of changes) {
    for (const [feature, target] of Object.entries(after)) {
      if (due.has(feature) && !areEqual(due.get(feature), before[feature]))
        yield ['half-applied', `change ${id} did not find ${feature} as the change before had left it`];
      due.set(feature, target);
    }
  }
  for (const [feature, target] of due) {
    if (!areEqual(targets[feature], target))
      yield ['half-applied', `${feature} is not as its last change left it`];
  }
}

function* checkChangeEvents({ changes, events }: ControlRemains): Findings {
  const reported = new Map<unknown, unknown[]>();
  for (const { type, data } of events) {
    if (type === 'change.stored' || type === 'feature.target-changed')
      reported.set(data.reason, [...(reported.get(data.reason) ?? []), data.feature ?? type]);
  }
  for (const { id, reason, before, after } of changes) {
    const moved = Object.keys(after).filter((feature) => !areEqual(before[feature], after[feature]));
    if (!areEqual(reported.get(reason)?.toSorted(), [...moved, 'change.stored'].toSorted()))
      yield ['half-applied', `change ${id} does not have one event for itself and one for each move`];
    reported.delete(reason);
  }
  for (const reason of reported.keys()) yield ['phantom', `${String(reason)} has events and no change`];
}

/** A second firing would move nothing, and so leave no change. */
function* checkFirings({ events }: ControlRemains): Findings {
  const fired = new Set<unknown>();
  for (const { data } of events.filter(({ type }) => type === 'schedule.started')) {
    if (fired.has(data.id)) yield ['twice', `the schedule ${String(data.id)} fired again`];
    fired.add(data.id);
  }
}

function* checkNumbering({ subscriber, events }: Pick<Stretch, 'subscriber' | 'events'>): Findings {
  for (const [index, { seq }] of events.entries()) {
    const last = events[index - 1]?.seq ?? seq - 1;
    if (seq !== last + 1) yield [seq > last ? 'gap' : 'twice', `${subscriber} has ${seq} after ${last}`];
  }
}

/** Control cursors outlive a crash, and no control event is sent before it is stored. */
function checkControlSubscribers(stretches: readonly Stretch[], { events }: ControlRemains): Findings[] {
  const stored = new Map(events.map((event) => [event.seq, event]));
  const subscribers = new Set<string>();
  return stretches.map(function* (stretch): Findings {
    const { subscriber } = stretch;
    if (subscribers.has(subscriber)) yield ['lost', `the cursor of ${subscriber} expired`];
    subscribers.add(subscriber);
    yield* checkNumbering(stretch);
    const stranger = stretch.events.find((event) => !areEqual(event, stored.get(event.seq)));
    if (stranger) yield ['phantom', `${subscriber} got an event ${stranger.seq} that is not the stored one`];
  });
}

function* checkWorld({ marks, tally, featuresDue, featuresFound }: WorldRemains): Findings {
  const applied = new Set(marks.map(({ write }) => write)).size;
  if (tally !== applied) yield ['half-applied', `${applied} writes left actors, and ${tally} were counted`];
  if (!areEqual(featuresFound.toSorted(), featuresDue.toSorted()))
    yield ['half-applied', `it has the features [${featuresFound.join()}], not [${featuresDue.join()}]`];
}

/** A loaded world numbers its events afresh, so `seq` alone could hide a jump from one load to the next. */
function* checkTallies({ subscriber, events }: Stretch): Findings {
  const tallies = events.filter(({ type }) => type === 'attribute.changed').map(({ data }) => data);
  for (const [index, { previous }] of tallies.entries()) {
    const last = tallies[index - 1]?.current ?? previous;
    if (previous !== last)
      yield ['gap', `${subscriber} saw the tally at ${String(last)}, and next at ${String(previous)}`];
  }
}
