/** What must hold of any project under any commands. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ProjectData } from '../../src/engine/index.js';
import type { TypedEntry } from '../../src/engine/kernel/markers.js';
import { nextRandom, seedRandom } from '../../src/engine/kernel/random.js';
import { toMicroseconds, toSeconds } from '../../src/engine/kernel/time.js';
import { linkProject } from '../../src/engine/world/link-project.js';
import { Rig, type Linked, type Move } from './rig.js';

export interface Subject {
  /** No feature that a move activates may fail, since loading a world tries it again. */
  readonly project: ProjectData;
  readonly move: fc.Arbitrary<Move>;
  /** Played first in every run, so that fewer moves are refused. */
  readonly opening?: readonly Move[];
  /** Compared after each move, beside the snapshot and the scene. */
  readonly queries?: readonly TypedEntry[];
  /** The codes of further refusals that are documented to change something. */
  readonly refusalsWithEffects?: readonly string[];
  readonly runs?: number;
}

type Property = (subject: Subject, linked: Linked, moves: Move[], seed: number) => void;

function observe(rig: Rig, { queries = [] }: Subject) {
  const views = [{ type: 'getScene' }, ...queries].map((query) => rig.read(query));
  return { events: rig.takeEvents(), snapshot: rig.snapshot(), views, nextDueUs: rig.world.nextDueUs };
}

/** Comparing text first is several times quicker. */
function expectSame(actual: unknown, expected: unknown): void {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) expect(actual).toEqual(expected);
}

const isRepeatable: Property = (subject, linked, moves, seed) => {
  const [first, second] = [0, 1].map(() => {
    const rig = new Rig(linked, { seed });
    return [moves.map((move) => rig.play(move)), observe(rig, subject)];
  });
  expectSame(second, first);
};

const ignoresStepLength: Property = (subject, linked, moves, seed) => {
  const [whole, sliced] = [new Rig(linked, { seed }), new Rig(linked, { seed })];
  const state = seedRandom(seed);
  for (const move of moves) {
    const result = whole.play(move);
    if (move.type !== 'step' || !result.ok) sliced.play(move);
    else {
      let leftUs = toMicroseconds(move.seconds as number);
      for (let slices = 5; slices > 0; slices -= 1) {
        const sliceUs = slices === 1 ? leftUs : Math.floor((nextRandom(state) * leftUs) / 2);
        sliced.play({ type: 'step', seconds: toSeconds(sliceUs) });
        leftUs -= sliceUs;
      }
    }
  }
  expectSame(observe(sliced, subject), observe(whole, subject));
};

export const survivesReloads: Property = (subject, linked, moves, seed) => {
  const [steady, reloaded] = [new Rig(linked, { seed }), new Rig(linked, { seed })];
  const state = seedRandom(seed);
  for (const move of moves) {
    expectSame(reloaded.play(move), steady.play(move));
    expectSame(reloaded.reload({ random: () => nextRandom(state) }), { ok: true, value: null });
    expectSame(observe(reloaded, subject), observe(steady, subject));
  }
};

const refusesCleanly: Property = (subject, linked, moves, seed) => {
  const excused = ['experience_failed', 'step_limit', ...(subject.refusalsWithEffects ?? [])];
  const rig = new Rig(linked, { seed });
  let before = rig.snapshot();
  for (const move of moves) {
    const result = rig.play(move);
    const [events, after] = [rig.takeEvents(), rig.snapshot()];
    before.header.random = after.header.random;
    if (!result.ok && !excused.includes(result.error.code)) expectSame([events, after], [[], before]);
    before = after;
  }
};

const leavesNothing: Property = ({ project }, linked, moves, seed) => {
  const rig = new Rig(linked, { seed });
  for (const move of moves) rig.play(move);
  rig.play({ type: 'setExperience', experience: null });
  for (const feature of Object.keys(project.features ?? {})) rig.play({ type: 'deactivate', feature });

  const { header, records } = rig.snapshot();
  expect(header).toMatchObject({ usableFeatures: [], holds: [] });
  expect(records).toMatchObject({ applications: [], entries: [], registrySources: [] });
  expect(JSON.stringify(records)).not.toMatch(/"source":\d|"owners":\["/);
  expect(JSON.stringify(rig.read({ type: 'getScene' }))).not.toMatch(
    /"(?:source|placedBy)":\{"(?:feature|exp)/,
  );

  for (const { id } of records.requests ?? []) rig.play({ type: 'releaseComponentRequest', id });
  expect(JSON.stringify(rig.snapshot().records)).not.toMatch(/"requests":\[["{]/);
  for (const { id } of records.actors ?? []) rig.play({ type: 'destroyActor', actor: id });
  expect([rig.world.actorCount, rig.world.nextDueUs]).toEqual([0, Infinity]);
};

export async function expectProperty(
  subject: Subject,
  property: Property,
  { shrinks = true } = {},
): Promise<void> {
  const linked = await linkProject(subject.project);
  const moves = fc.array(subject.move, { maxLength: 50, size: 'max' });
  fc.assert(
    fc.property(moves, fc.nat(), (some, seed) =>
      property(subject, linked, [...(subject.opening ?? []), ...some], seed),
    ),
    { seed: 20_240_607, numRuns: subject.runs ?? 60, endOnFailure: !shrinks },
  );
}

export function testWorldProperties(subject: Subject): void {
  test.for<[string, Property]>([
    ['the same seed and commands give the same results, events and state', isRepeatable],
    ['one long step equals many short ones', ignoresStepLength],
    ['reloading from storage after every command equals an uninterrupted run', survivesReloads],
    ['a refused command changes nothing and emits nothing', refusesCleanly],
    ['switching everything off leaves nothing behind', leavesNothing],
  ])('%s', ([, property]) => expectProperty(subject, property));
}
