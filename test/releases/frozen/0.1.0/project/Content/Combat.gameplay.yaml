tags:
  - Ability.Attack.Fireball
  - Cooldown.Fireball
  - Event.Death
  - Event.Hit
  - GameplayCue.Burn
  - GameplayCue.Death
  - GameplayCue.Poison
  - GameplayCue.Stun
  - Status.Casting
  - Status.Dead
  - Status.Poisoned
  - Status.Taunted

curveTables:
  Combat: { file: ./Combat.csv }

attributeSets:
  Vitals:
    attributes:
      MaxHealth: { initial: 100, min: 1 }
      Health: { initial: 100, min: 0, max: MaxHealth, onMin: Event.Death }
      Shield: { initial: 25, min: 0 }
      Mana: { initial: 100, min: 0, max: 100 }
      MoveSpeed: { initial: 600, min: 0 }
      Damage: { meta: { subtractFrom: [Shield, Health] } }

effects:
  FireballCost:
    modifiers: [{ attribute: Mana, magnitude: { curve: Combat.FireballMana } }]
  FireballCooldown:
    duration: 2
    components: [{ type: TargetTags, tags: [Cooldown.Fireball] }]
  Burn:
    modifiers: [{ attribute: Damage, magnitude: { curve: Combat.FireballDamage } }]
    cues: [GameplayCue.Burn]

  # It changes Health and not Damage, so a shield is no help.
  Poison:
    duration: 5
    period: 1
    executeOnApplication: false
    modifiers: [{ attribute: Health, magnitude: -2 }]
    stacking: { limit: 5, periodPolicy: NeverReset }
    cues: [GameplayCue.Poison]
    components:
      - { type: TargetTags, tags: [Status.Poisoned] }
      - { type: TargetTagRequirements, removal: { require: [Status.Dead] } }

  Stun:
    duration: 1.5
    modifiers: [{ attribute: MoveSpeed, op: Override, magnitude: 0 }]
    cues: [GameplayCue.Stun]
    components:
      - { type: TargetTags, tags: [Status.Stunned] }
      - { type: CancelAbilityTags, tags: [Ability.Attack] }
      - { type: TargetTagRequirements, removal: { require: [Status.Dead] } }

  Revive:
    modifiers:
      - { attribute: Health, op: Override, magnitude: { attribute: MaxHealth } }
      - { attribute: Shield, op: Override, magnitude: 25 }
      - { attribute: Mana, op: Override, magnitude: 100 }

targetingPresets:
  # With no teams, everyone is Neutral, and so fair game.
  Blast:
    tasks:
      - { type: SelectAOE, shape: Sphere, radius: 300 }
      - { type: FilterActorClass, required: [Hero] }
      - { type: FilterTeam, attitudes: [Hostile, Neutral] }
      - { type: FilterObstacle }
  NearestFoe:
    tasks:
      - { type: SelectAOE, shape: Sphere, radius: 2000 }
      - { type: FilterActorClass, required: [Hero] }
      - { type: FilterTeam, attitudes: [Hostile, Neutral] }
      - { type: FilterObstacle }
      - { type: SortByDistance }
      - { type: Limit, count: 1 }

abilities:
  # The caller says where it lands, and the world decides whom it burns.
  Fireball:
    tags: [Ability.Attack.Fireball]
    cost: FireballCost
    cooldown: FireballCooldown
    activationOwnedTags: [Status.Casting]
    activationBlockedTags: [Status.Stunned, Status.Dead]
    steps:
      - { type: WaitTargetData, maxRange: 1500 }
      - { type: Commit }
      - { type: WaitDelay, seconds: 0.5 }
      - { type: Target, preset: Blast, origin: TargetLocation }
      - { type: ApplyEffect, effect: Burn, to: Targets }
      - { type: SendEvent, tag: Event.Hit, to: Targets }

  # The system is on the player state, so this goes on running while there is no hero.
  Respawn:
    triggers: [{ tag: Event.Death }]
    activationOwnedTags: [Status.Dead]
    cancelAbilitiesWithTags: [Ability.Attack]
    steps:
      - { type: Cue, tag: GameplayCue.Death }
      - { type: DestroyActor }
      - { type: WaitDelay, seconds: 3 }
      - { type: ApplyEffect, effect: Revive }
      - { type: SpawnActor, class: Hero, at: Origin, asAvatar: true, facts: { PawnData: true } }

actionSets:
  CombatCues:
    actions:
      - type: AddGameplayCues
        cues:
          - { tag: GameplayCue.Burn, notify: GCN_Flames }
          - { tag: GameplayCue.Death, notify: GCN_Ragdoll }
          - { tag: GameplayCue.Poison, notify: GCN_GreenMist }
          - { tag: GameplayCue.Stun, notify: GCN_Stars }
