import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Replica } from '../../src/client/world/replica.js';
import { cooldownAt } from '../../src/client/world/system-queries.js';
import { valueOf } from '../../src/engine/kernel/result.js';
import { Predictor } from '../../src/engine/prediction/predictor.js';
import type { Json } from '../support/client.js';
import { contentsOf, rounded } from '../support/mirrors.js';
import { abilitiesSubject } from './abilities-subject.js';
import { expectProperty, type Subject } from './properties.js';
import { Rig } from './rig.js';
import { command, stockSubject } from './stock-subject.js';

const of = fc.constantFrom;
const actor = of('a', 'b', 'c');
const collider = { shape: 'Sphere', radius: 30 };
const along = (...xs: number[]) => of(...xs.map((x) => ({ x })));

const traffic: Subject = {
  project: { definitions: {} },
  opening: ['a', 'b', 'c'].map((id, index) => ({
    type: 'spawnActor',
    id,
    class: 'Pawn',
    collider,
    location: { x: index * 100 },
  })),
  move: fc.oneof(
    command('step', { seconds: of(0.01, 0.1, 0.25, 1) }),
    command('step', { seconds: of(0.05, 0.5) }),
    command('moveActor', { actor, direction: along(-1, 0, 1) }),
    command(
      'updateActor',
      { actor },
      { location: along(-200, 400), velocity: along(0, 50), collider: of(collider, null) },
    ),
  ),
};

const sceneOf = (rig: Rig): Json => valueOf(rig.read({ type: 'getScene' }));

test.for(Object.entries({ stock: stockSubject, abilities: abilitiesSubject, traffic }))(
  'a snapshot and the events after it give the state of a later snapshot: %s',
  ([, subject]) =>
    expectProperty({ ...subject, runs: 60 }, (_subject, linked, moves, seed) => {
      const rig = new Rig(linked, { seed });
      let replica = new Replica(sceneOf(rig));
      rig.takeEvents();
      for (const [index, move] of moves.entries()) {
        rig.play(move);
        for (const event of rig.takeEvents()) replica.apply(event as Json);
        const scene = sceneOf(rig);
        const { time } = scene.world;
        expect(contentsOf(replica, time)).toEqual(contentsOf(new Replica(scene), time));
        for (const { id, abilitySystem } of scene.actors) {
          const grants: Json[] = abilitySystem?.abilities ?? [];
          expect(
            rounded(grants.map(({ ability }) => cooldownAt(replica.systemOf(id), ability, time))),
          ).toEqual(rounded(grants.map(({ cooldownRemaining }) => cooldownRemaining)));
        }
        if (index === seed % 20) replica = new Replica(scene);
      }
    }),
);

test('a predictor rebuilds any system as it is, and refuses only what the server refuses', () =>
  expectProperty(abilitiesSubject, (_subject, linked, moves, seed) => {
    const rig = new Rig(linked, { seed });
    for (const move of moves) rig.play(move);
    const predictor = new Predictor(valueOf(rig.read({ type: 'getDefinitions' })) as Json);
    const scene = sceneOf(rig);
    for (const system of new Replica(scene).systems.values()) {
      const rebuilt = predictor.project({ system, lapsed: new Set(['none']), predictions: [] });
      expect(rounded(rebuilt)).toEqual(rounded(system));
      for (const { ability } of system.abilities) {
        const premises = { system, lapsed: new Set<string>(), predictions: [] };
        const predicted = predictor.predict(premises, { key: 'k', ability }, scene.world.time);
        const { reasons }: Json = valueOf(
          rig.read({ type: 'canActivateAbility', actor: system.owner, ability }),
        );
        const shown = predicted.ok && predictor.project({ ...premises, predictions: [predicted.value] });
        const refusals = predicted.ok ? [] : [predicted.error.reason];
        expect(['Networking', ...reasons.map(({ reason }) => reason)]).toEqual(
          expect.arrayContaining(refusals),
        );
        expect(JSON.stringify(shown)).not.toContain('"current":null');
      }
    }
  }));
