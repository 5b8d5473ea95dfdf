import { expect, test } from 'vitest';
import { valueOf } from '../../src/engine/kernel/result.js';
import { STOCK_TYPES } from '../../src/engine/world/stock.js';
import { abilities, abilitiesProject } from './abilities-project.js';
import { abilitiesSubject as subject } from './abilities-subject.js';
import { expectProperty, testWorldProperties } from './properties.js';
import { Rig } from './rig.js';

interface ActorView {
  id: string;
  tags: string[];
  abilitySystem: {
    owner: string;
    attributes: Record<string, { base: number; current: number }>;
    tags: Record<string, number>;
    effects: unknown[];
    abilities: { ability: string }[];
    cues: string[];
  } | null;
}

const actorsOf = (rig: Rig) => (valueOf(rig.read({ type: 'listActors' })) as { items: ActorView[] }).items;

testWorldProperties(subject);

test('a refused effect or activation changes nothing but the generator, and only says so', () =>
  expectProperty(subject, (_subject, linked, moves, seed) => {
    const rig = new Rig(linked, { seed });
    for (const move of moves) {
      const before = rig.snapshot();
      const result = rig.play(move);
      const events = rig.takeEvents().map(({ type }) => type);
      if (result.ok || !result.error.code.endsWith('_refused') || result.error.reason === 'Overflow')
        continue;
      const after = rig.snapshot();
      before.header.random = after.header.random;
      expect([events, after]).toEqual([[expect.stringMatching(/\.refused$/)], before]);
    }
  }));

test('removing every lasting effect restores every current value and tag', () =>
  expectProperty(subject, (_subject, linked, moves, seed) => {
    const rig = new Rig(linked, { seed });
    for (const move of moves) rig.play(move);
    for (const { id, abilitySystem } of actorsOf(rig)) {
      for (const granted of [...Object.keys(abilities), 'FrostBolt'])
        if (abilitySystem) rig.play({ type: 'revokeAbility', actor: id, ability: granted });
      // An effect that ends may leave another, and its abilities, behind.
      for (let round = 0; round < 3; round += 1) rig.play({ type: 'removeEffects', actor: id, query: {} });
      for (const granted of ['Watch', 'FrostBolt'])
        rig.play({ type: 'revokeAbility', actor: id, ability: granted });
    }

    const actors = actorsOf(rig);
    for (const { abilitySystem: system } of actors) {
      if (!system) continue;
      const loose = actors
        .filter((each) => each.abilitySystem?.owner === system.owner)
        .flatMap(({ tags }) => tags);
      expect([system.effects, system.cues]).toEqual([[], []]);
      expect(system.tags).toEqual(Object.fromEntries(loose.map((each) => [each, 1])));
      for (const { base, current } of Object.values(system.attributes)) expect(current).toBe(base);
    }
  }));

test('deactivating a feature mid-cast leaves nothing of it', () =>
  expectProperty(subject, (_subject, linked, moves, seed) => {
    const rig = new Rig(linked, { seed });
    rig.play({ type: 'activate', feature: 'Winter' });
    for (const move of moves) rig.play(move);
    rig.play({ type: 'activate', feature: 'Winter' });
    rig.play({ type: 'spawnActor', id: 'caster', class: 'Hero' });
    const targets = actorsOf(rig).map(({ id }) => id);
    expect(
      rig.play({ type: 'activateAbility', actor: 'caster', ability: 'FrostBolt', targets }),
    ).toMatchObject({
      value: { state: 'Running' },
    });

    rig.play({ type: 'deactivate', feature: 'Winter' });
    rig.takeEvents();
    const left = [rig.snapshot().records, actorsOf(rig)];
    rig.play({ type: 'step', seconds: 6 });

    expect(JSON.stringify([left, rig.takeEvents()])).not.toMatch(/Frost|Winter/);
  }));

test('the project uses every stock effect component and step', () => {
  const used = JSON.stringify(abilitiesProject);
  const types = [...STOCK_TYPES.effectComponents, ...STOCK_TYPES.steps];

  expect(types.map(({ name }) => name).filter((name) => !used.includes(`"type":"${name}"`))).toEqual([]);
});
