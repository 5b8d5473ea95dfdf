/** A project that uses every operation, magnitude, policy, component, step and wait, and code of its own. */
import type { ProjectData } from '../../src/engine/index.js';
import { code } from './abilities-code.js';

const mod = (attribute: string, magnitude: unknown, op = 'AddBase', channel = 0) => ({
  attribute,
  magnitude,
  op,
  channel,
});
const grants = (...tags: string[]) => ({ type: 'TargetTags', tags });
const needs = (requirements: object) => ({ type: 'TargetTagRequirements', ...requirements });
const apply = (effect: string, to = 'Self', rest = {}) => ({ type: 'ApplyEffect', effect, to, ...rest });
const lend = (ability: string, removalPolicy: string) => ({
  type: 'Abilities',
  abilities: [ability],
  removalPolicy,
});
const delay = (seconds: unknown) => ({ type: 'WaitDelay', seconds });
const unlessStunned = needs({ ongoing: { ignore: ['State.Stun'] } });
const ticking = (periodInhibitionPolicy: string, stacking: object) => ({
  duration: 3,
  period: 0.7,
  periodInhibitionPolicy,
  stacking,
  modifiers: [
    mod('Damage', { attribute: 'Power', coefficient: 0.1 }),
    mod('Mana', { formula: 'random() * stacks' }),
  ],
  cues: ['Cue.Hit'],
  components: [unlessStunned, { type: 'AssetTags', tags: ['Kind.Bad'] }],
});
const BAD = [{ assetTags: { any: ['Kind.Bad'] } }];

export const effects = {
  Hit: {
    executions: [{ outputs: [{ attribute: 'Damage', formula: "setByCaller('Data.N') - target.Armor" }] }],
  },
  Smash: {
    modifiers: [mod('Shield', 0.5, 'MultiplyCompound')],
    executions: [{ custom: 'Crit' }],
    cues: ['Cue.Hit'],
  },
  Heal: { modifiers: [mod('Healing', { value: 10, curve: 'Levels.Up' }), mod('Mana', 50, 'Override')] },
  Cost: { modifiers: [mod('Mana', -10)] },
  Cooldown: { duration: { formula: '1 + random()' }, components: [grants('State.Cooling')] },
  Might: {
    duration: 'Infinite',
    modifiers: [
      mod('Power', 1.5, 'MultiplyAdditive'),
      mod('Power', 2, 'DivideAdditive', 1),
      mod('Armor', { custom: 'Half' }, 'AddFinal'),
    ],
    stacking: { limit: 2, denyOverflow: true, clearOnOverflow: true, overflowEffects: ['Stun'] },
    components: [unlessStunned, grants('State.Mighty'), lend('Dodge', 'RemoveOnEnd')],
  },
  Link: {
    duration: 4,
    modifiers: [
      mod('Armor', { attribute: 'Power', read: 'Bonus' }),
      mod('Power', { attribute: 'Armor', from: 'Target', coefficient: 0.1 }),
    ],
    components: [needs({ removal: { require: ['State.Wet'] } }), { type: 'Mark' }],
  },
  Giant: {
    duration: { setByCaller: 'Data.N', default: 2 },
    modifiers: [mod('MaxHealth', { formula: '10 * stacks' }), mod('Armor', 7, 'Override', 2)],
    stacking: { durationPolicy: 'Extend', factorInStackCount: false, expirationPolicy: 'RefreshDuration' },
    components: [
      { type: 'ChanceToApply', chance: 0.8 },
      { type: 'UIData', data: 1 },
      lend('Watch', 'DoNothing'),
    ],
  },
  Poison: ticking('NeverReset', { limit: 3, expirationPolicy: 'RemoveSingleStackAndRefreshDuration' }),
  Burn: ticking('ResetPeriod', { type: 'AggregateBySource', periodPolicy: 'NeverReset' }),
  Bleed: ticking('ExecuteAndResetPeriod', {
    limit: 1,
    durationPolicy: 'NeverRefresh',
    overflowEffects: ['Smash'],
  }),
  Stun: {
    duration: 1,
    components: [
      grants('State.Stun'),
      { type: 'BlockAbilityTags', tags: ['Kind.Spell'] },
      { type: 'CancelAbilityTags', tags: ['Kind.Spell'] },
      {
        type: 'AdditionalEffects',
        onApplication: ['Smash'],
        onCompleteNormal: ['Ward'],
        onCompletePrematurely: ['Heal'],
      },
    ],
  },
  Ward: {
    duration: 1.5,
    components: [
      { type: 'CustomCanApply', formula: 'target.Health > 0' },
      { type: 'Immunity', queries: BAD },
      { type: 'RemoveOther', queries: BAD },
      lend('Charge', 'CancelImmediately'),
    ],
  },
};

export const abilities = {
  Bolt: {
    tags: ['Kind.Spell'],
    cost: 'Cost',
    cooldown: 'Cooldown',
    activationOwnedTags: ['State.Casting'],
    steps: [
      { type: 'Commit' },
      delay(0.5),
      apply('Hit', 'Targets', { setByCaller: { 'Data.N': { formula: 'source.Power * 6' } } }),
      { type: 'SendEvent', tag: 'Event.Hit', to: 'Targets', magnitude: 2 },
      { type: 'Cue', tag: 'Cue.Hit' },
    ],
  },
  Charge: {
    retrigger: true,
    cost: 'Cost',
    cooldown: 'Cooldown',
    blockAbilitiesWithTags: ['Kind.Spell'],
    steps: [
      { type: 'CommitCost' },
      { type: 'WaitInputRelease', timeout: 2, onTimeout: [apply('Stun')] },
      { type: 'If', formula: 'vars.timeHeld > 0.5', steps: [apply('Might')], else: [{ type: 'End' }] },
      { type: 'CommitCooldown' },
    ],
  },
  Dodge: {
    instancing: 'InstancedPerExecution',
    cancelAbilitiesWithTags: ['Kind.Spell'],
    triggers: [{ source: 'GameplayEvent', tag: 'Event.Hit' }],
    steps: [
      { type: 'Dither' },
      apply('Burn', 'EventInstigator'),
      { type: 'RemoveEffects', queries: BAD, stacks: 1 },
    ],
  },
  Watch: {
    triggers: [{ source: 'OwnedTagPresent', tag: 'State.Wet' }],
    steps: [
      { type: 'Set', variable: 'n', formula: '2 + level' },
      {
        type: 'Repeat',
        count: { formula: 'vars.n' },
        steps: [
          {
            type: 'Race',
            branches: [
              [{ type: 'WaitGameplayEvent', tag: 'Event' }, apply('Bleed', 'EventTarget')],
              [
                { type: 'WaitTag', tag: 'State.Stun' },
                { type: 'WaitEffectRemoved', queries: [{ effect: 'Stun' }] },
              ],
              [{ type: 'WaitAttribute', attribute: 'Health' }, apply('Heal')],
              [{ type: 'WaitConfirm' }, apply('Giant')],
              [{ type: 'WaitInputPress', timeout: 3 }],
            ],
          },
        ],
      },
    ],
  },
  Hunt: {
    triggers: [{ source: 'OwnedTagAdded', tag: 'State.Casting' }],
    steps: [
      { type: 'Target', preset: 'Near' },
      { type: 'PushTargetOverride', tag: 'State.Casting' },
      { type: 'WaitTargetData', preset: 'Near', timeout: 1, onTimeout: [apply('Poison', 'Targets')] },
    ],
  },
  Respawn: {
    triggers: [{ source: 'GameplayEvent', tag: 'Event.Death' }],
    steps: [
      { type: 'DestroyActor' },
      delay(1),
      { type: 'SpawnActor', class: 'Body', asAvatar: true },
      apply('Heal'),
    ],
  },
};

const give = (actorClass: string, bundle: object) => ({ type: 'AddAbilities', actorClass, ...bundle });
const KIT = { abilitySets: ['Kit'] };

export const abilitiesProject: ProjectData = {
  code,
  definitions: {
    tags: 'State.Stun State.Wet State.Mighty State.Cooling State.Casting Kind.Bad Kind.Spell Cue.Hit Data.N Event.Hit Event.Death Input.A Input.B'.split(
      ' ',
    ),
    curveTables: { Levels: { rows: { Up: { 1: 1, 5: 3 } } } },
    attributeSets: {
      Vitals: {
        attributes: {
          MaxHealth: { initial: 100, min: 1 },
          Health: { initial: 100, min: 0, max: 'MaxHealth', onMin: 'Event.Death' },
          Shield: { initial: 10, min: 0 },
          Mana: { initial: 50, min: 0, hooks: [{ type: 'Whole' }] },
          Power: { initial: 10 },
          Armor: {},
          Damage: { meta: { subtractFrom: ['Shield', 'Health'] } },
          Healing: { meta: { addTo: ['Health', 'Shield'] } },
        },
      },
    },
    effects,
    abilities,
    targetingPresets: { Near: { tasks: [{ type: 'SelectAOE', shape: 'Sphere', radius: 100 }] } },
    abilitySets: {
      Kit: {
        attributeSets: ['Vitals'],
        abilities: [
          { ability: 'Bolt', input: 'Input.A' },
          { ability: 'Charge', input: 'Input.B' },
          'Watch',
          'Hunt',
          'Respawn',
        ],
      },
    },
    actorClasses: {
      Hero: { extends: 'Character', abilitySystem: KIT },
      Soul: { extends: 'PlayerState', abilitySystem: KIT },
      Body: { extends: 'Character', abilitySystem: 'PlayerState' },
    },
  },
  features: {
    Winter: {
      definitions: {
        tags: ['Frost.Cold', 'Frost.Casting'],
        attributeSets: { FrostSet: { attributes: { Frostbite: { max: 'Power' } } } },
        effects: {
          FrostAura: {
            duration: 'Infinite',
            period: 1,
            modifiers: [mod('Frostbite', 1)],
            components: [grants('Frost.Cold')],
          },
          FrostChill: {
            duration: 5,
            modifiers: [mod('Power', 0.5, 'MultiplyCompound')],
            components: [
              { type: 'AdditionalEffects', onComplete: ['FrostAura'] },
              lend('FrostBolt', 'DoNothing'),
            ],
          },
        },
        abilities: {
          FrostBolt: {
            activationOwnedTags: ['Frost.Casting'],
            triggers: [{ source: 'OwnedTagAdded', tag: 'State.Stun' }],
            steps: [apply('FrostChill', 'Targets'), delay(2), apply('FrostChill')],
          },
        },
        actions: [
          give('Pawn', {
            attributeSets: ['FrostSet'],
            abilities: ['FrostBolt', 'Dodge'],
            effects: ['FrostAura'],
          }),
        ],
      },
    },
    Summer: {
      definitions: {
        actions: [
          give('Character', { ...KIT, abilities: [{ ability: 'Dodge', level: 2 }], effects: ['Might'] }),
        ],
      },
    },
  },
};
