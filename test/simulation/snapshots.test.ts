import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Actor } from '../../src/engine/actors/actor.js';
import { Simulation } from '../../src/engine/index.js';
import { InvalidRecords } from '../../src/engine/kernel/records.js';
import { throughJson } from './rig.js';
import { stockSubject } from './stock-subject.js';

interface Draft {
  version: number;
  records: { actors: Actor[]; applications: [{ id: string }]; requests: { gift: { flags?: unknown } }[] };
}
type Place = [parent: Record<string, unknown>, key: string];

const simulation = await Simulation.create(stockSubject.project);
simulation.activate('Extras');
const original = simulation.createWorld({ experience: 'Race' });
for (const move of stockSubject.opening ?? []) original.run(move);
original.run({ type: 'updateActor', actor: 'a', controller: 'b', lifespan: 5, velocity: { x: 1 } });
original.run({ type: 'addInitState', state: 'InitState.Extra' });
original.run({ type: 'step', seconds: 0.5 });

function restore(edit: (snapshot: Draft) => void) {
  const snapshot = throughJson(original.snapshot());
  edit(snapshot as unknown as Draft);
  return simulation.createWorld({ snapshot });
}

function placesIn(value: unknown): Place[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]): Place[] => [
    [value as Place[0], key],
    ...placesIn(child),
  ]);
}

const actorOf = (snapshot: Draft, id: string) => snapshot.records.actors.find((each) => each.id === id)!;

test('a fork is the same world, and hears of nothing as it starts', () => {
  const fork = restore(() => {});

  expect(fork.takeEvents()).toEqual([]);
  expect(fork.snapshot()).toEqual(original.snapshot());
  expect(fork.read({ type: 'getScene' })).toEqual(original.read({ type: 'getScene' }));
});

test('a snapshot that was damaged at random is refused, or gives a world that works', () => {
  const junk = fc.constantFrom(undefined, null, -1, 0, 3, 1e15, '', 'a', 'Hero', '__proto__', true, [], {}, [
    null,
  ]);
  const damage = fc.record({ at: fc.nat(), from: fc.option(fc.nat(), { freq: 2 }), junk });
  const outcomes = new Set<string>();
  const property = fc.property(fc.noBias(fc.array(damage, { minLength: 1, maxLength: 2 })), (damages) => {
    let world;
    try {
      world = restore((snapshot) => {
        for (const { at, from, junk: value } of damages) {
          const places = placesIn(snapshot);
          const [parent, key] = places[at % places.length]!;
          const kin = places.filter((place) => place[1] === key);
          const next = from === null ? value : kin[from % kin.length]![0][key];
          if (next === undefined) delete parent[key];
          else parent[key] = throughJson(next);
        }
      });
    } catch (thrown) {
      if (!(thrown instanceof InvalidRecords) && !('code' in (thrown as object))) throw thrown;
      outcomes.add('refused');
      return;
    }
    world.end();
    world.attempt({ type: 'spawnActor', class: 'Hero' });
    world.attempt({ type: 'step', seconds: 6 });
    world.attempt({ type: 'setExperience', experience: 'Duel' });
    world.read({ type: 'getScene' });
    outcomes.add('worked');
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
  expect([...outcomes].sort()).toEqual(['refused', 'worked']);
});

test.for<[string, (snapshot: Draft) => unknown, string]>([
  ['two timers with one serial', (all) => (actorOf(all, 'b').death = actorOf(all, 'a').death), 'serial'],
  ['a timer from the future', (all) => (actorOf(all, 'a').death!.serial = 1e6), 'serial'],
  ['a link to nobody', (all) => (actorOf(all, 'a').controller = 'gone'), 'no such actor'],
  ['a feature under another id', (all) => (all.records.applications[0].id = 'other'), 'does not fit'],
  ['a later version', (all) => (all.version = 2), 'later release'],
])('a snapshot with %s is refused', ([, edit, message]) => {
  expect(() => restore(edit)).toThrow(message);
});

test('a request whose flags are left out of a snapshot has none', () => {
  const world = restore(({ records }) => records.requests.forEach(({ gift }) => delete gift.flags));

  expect(world.attempt({ type: 'spawnActor', class: 'Hero' }).ok).toBe(true);
});
