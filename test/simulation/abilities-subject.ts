import fc from 'fast-check';
import { abilities, abilitiesProject, effects } from './abilities-project.js';
import type { Subject } from './properties.js';
import { command } from './stock-subject.js';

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

export const abilitiesSubject: Subject = {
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
