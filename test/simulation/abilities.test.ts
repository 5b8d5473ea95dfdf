import fc from 'fast-check';
import { expect, test } from 'vitest';
import { valueOf } from '../../src/engine/kernel/result.js';
import { STOCK_TYPES } from '../../src/engine/world/stock.js';
import { abilities, abilitiesProject, effects } from './abilities-project.js';
import { expectProperty, testWorldProperties, type Subject } from './properties.js';
import { Rig } from './rig.js';
import { command } from './stock-subject.js';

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

const of = fc.constantFrom;
const actor = of('hero', 'hero', 'body', 'soul', 'plain');
const feature = of('Winter', 'Summer');
const effect = of(...Object.keys(effects), 'FrostChill');
const ability = of(...Object.keys(abilities), 'FrostBolt');
const tag = of('State.Wet', 'State.Stun');
const input = of('Input.A', 'Input.B');
const [level, stacks] = [of(1, 2, 3), of(1, 2)];
const often = <Value>(weight: number, arbitrary: fc.Arbitrary<Value>) => ({ weight, arbitrary });
const actorFields = { playerState: of('soul', null), tags: of(['State.Wet'], []) };

const subject: Subject = {
  project: abilitiesProject,
  runs: 25,
  opening: [
    { type: 'spawnActor', id: 'hero', class: 'Hero' },
    { type: 'spawnActor', id: 'soul', class: 'Soul' },
    { type: 'spawnActor', id: 'body', class: 'Body', playerState: 'soul' },
    { type: 'spawnActor', id: 'plain', class: 'Character' },
  ],
  queries: [
    { type: 'listActors' },
    { type: 'getAttribute', actor: 'hero', attribute: 'Power' },
    { type: 'canActivateAbility', actor: 'soul', ability: 'Bolt' },
  ],
  refusalsWithEffects: ['effect_refused', 'activation_refused'],
  move: fc.oneof(
    often(2, command('activate', { feature })),
    command('deactivate', { feature }),
    often(5, command('step', { seconds: of(0.1, 0.5, 0.7, 1, 4) })),
    often(
      8,
      command(
        'applyEffect',
        { actor, effect },
        { source: actor, level, stacks, setByCaller: of({ 'Data.N': 3 }, { 'Data.N': 200 }) },
      ),
    ),
    often(4, command('activateAbility', { actor, ability }, { targets: fc.array(actor, { maxLength: 2 }) })),
    often(
      2,
      command('sendInput', { actor, input, action: of('Press', 'Press', 'Release', 'Confirm', 'Cancel') }),
    ),
    often(2, command('updateActor', { actor }, actorFields)),
    command('removeEffects', { actor, query: fc.record({ effect }) }, { stacks }),
    command('addTag', { actor, tag }),
    command('removeTag', { actor, tag }),
    command('setAttribute', { actor, attribute: of('Health', 'MaxHealth', 'Power'), base: of(0, 30, 1e308) }),
    command('sendGameplayEvent', { actor, tag: of('Event.Hit') }, { instigator: actor, target: actor }),
    command('grantAbility', { actor, ability }, { level, input }),
    command('revokeAbility', { actor, ability }),
    command('cancelAbility', { actor, ability }),
    command('spawnActor', { id: actor, class: of('Hero', 'Body', 'Character') }, actorFields),
    command('destroyActor', { actor }),
  ),
};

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
