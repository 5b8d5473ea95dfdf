import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DEFAULT_CONTENT_LIMITS } from '../../content/limits.js';
import { loadProject } from '../../content/load-project.js';
import { tempProject, featureFiles } from '../../../test/fixtures/temp-project.js';
import { isTask, type Task } from '../kernel/command.js';
import { createHeader } from '../kernel/header.js';
import { DEFAULT_WORLD_LIMITS } from '../kernel/default-limits.js';
import { contentOf } from '../world/loaded-project.js';
import { finish } from '../world/simulation.js';
import { RecordedWorld } from './recorded-world.js';
import { replay } from './replay.js';

const FILES = {
  'Content/Game.gameplay.yaml': `
attributeSets: { Body: { attributes: { Speed: { initial: 500 } } } }
effects:
  Jitter: { duration: 3, period: 0.1, modifiers: [{ attribute: Speed, magnitude: { formula: random() * 50 } }] }
actorClasses:
  Runner: { moveSpeed: Speed, abilitySystem: { attributeSets: [Body] }, collider: { shape: Sphere, radius: 30 } }
experiences: { Calm: {}, Windy: { features: [Wind] } }`,
  ...featureFiles('Wind', {
    data: 'actions: [{ type: AddAbilities, actorClass: Runner, effects: [Jitter] }]',
  }),
};

const actor = fc.constantFrom('a', 'b');
const command = fc.oneof(
  fc.record({ type: fc.constant('applyEffect'), actor, effect: fc.constant('Jitter') }),
  fc.record({
    type: fc.constant('moveActor'),
    actor,
    direction: fc.record({ x: fc.integer({ min: -1, max: 1 }) }),
  }),
  fc.record({ type: fc.constant('setExperience'), experience: fc.constantFrom('Calm', 'Windy', null) }),
  fc.record({ type: fc.constant('step'), seconds: fc.constantFrom(0.1, 9) }),
);

/** What a host may do next. The clock can be left at any timer or tick, and a long command at any turn. */
const move = fc.oneof(
  fc.record({ command }),
  fc.record({ isWindy: fc.boolean() }),
  fc.record({ aheadUs: fc.constantFrom(0, 100_000, 733_331), calls: fc.integer({ min: 1, max: 40 }) }),
  fc.record({ failure: fc.constantFrom(undefined, undefined, { code: 'denied', message: 'No.' }) }),
);

it('replays any interleaving of commands, features and the clock', async () => {
  const loaded = await loadProject(tempProject(FILES), DEFAULT_CONTENT_LIMITS);
  if (!loaded.ok) throw new Error(loaded.error[0].message);
  const project = loaded.value;
  const situation = (isEverywhere: boolean) => ({
    features: [{ name: 'Wind', isEverywhere, lingers: false, attempt: 0, activates: [] }],
    loadingMode: { client: true, server: true },
  });

  fc.assert(
    fc.property(
      fc.constantFrom('Manual', 'Realtime'),
      fc.array(move, { minLength: 20, maxLength: 60 }),
      (clock, moves) => {
        const steps = [];
        let heard = 0;
        const host = {
          limits: DEFAULT_WORLD_LIMITS,
          onEvent: () => void (heard += 1),
          vetoActor: () => undefined,
        };
        const origin = { id: 'w', header: createHeader({ clock }), records: {}, isForeign: true };
        const tape = { maxBytes: Infinity, write: (step) => void steps.push(JSON.parse(step)) };
        const world = new RecordedWorld(contentOf(project), host, origin, tape);
        world.reconcile(situation(false));
        finish(world.start({ lowered: [], needsHolds: true }));
        for (const [id, x] of [
          ['a', 0],
          ['b', 300],
        ])
          world.perform({ type: 'spawnActor', id, class: 'Runner', location: { x } }, false);

        let task: Task | undefined;
        for (const next of moves) {
          if ('isWindy' in next) world.reconcile(situation(next.isWindy));
          else if ('calls' in next && clock === 'Realtime') {
            const targetUs = world.header.timeUs + next.aheadUs;
            for (let left = next.calls; left > 0 && world.advanceOnce(targetUs);) left -= 1;
          } else if (task) task = task.next(next.failure).done ? undefined : task;
          else if ('command' in next) {
            const outcome = world.perform(next.command, false);
            task = isTask(outcome) ? outcome : undefined;
          }
        }
        world.reconcile(situation(false));

        const report = replay({ world: 'w', truncated: false, steps }, project);
        expect(report).toMatchObject({ divergence: null, events: heard, contentDifferences: [] });
      },
    ),
    { seed: 7, numRuns: 100 },
  );
});
