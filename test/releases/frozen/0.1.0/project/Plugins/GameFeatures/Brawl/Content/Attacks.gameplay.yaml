tags:
  - Ability.Attack.Bite
  - Cooldown.Attack
  - Cooldown.Shockwave
  - Cooldown.Venom
  - GameplayCue.Bite
  - GameplayCue.Hex

effects:
  HurlCooldown: { duration: 0.6, components: [{ type: TargetTags, tags: [Cooldown.Fireball] }] }
  VenomCooldown: { duration: 4, components: [{ type: TargetTags, tags: [Cooldown.Venom] }] }
  ShockwaveCooldown: { duration: 6, components: [{ type: TargetTags, tags: [Cooldown.Shockwave] }] }
  BiteCooldown: { duration: 1.2, components: [{ type: TargetTags, tags: [Cooldown.Attack] }] }
  HexCooldown: { duration: 2.2, components: [{ type: TargetTags, tags: [Cooldown.Attack] }] }
  VenomCost: { modifiers: [{ attribute: Mana, magnitude: -15 }] }
  Bitten: { modifiers: [{ attribute: Damage, magnitude: 9 }], cues: [GameplayCue.Bite] }
  Hexed: { modifiers: [{ attribute: Damage, magnitude: 16 }], cues: [GameplayCue.Hex] }

# A player who joins with no team is Neutral to all, and so fights everyone.
targetingPresets:
  Touch:
    tasks:
      - { type: SelectAOE, radius: 30 }
      - &fighters { type: FilterActorClass, required: [Fighter] }
      - &foes { type: FilterTeam, attitudes: [Hostile, Neutral] }
      - &inSight { type: FilterObstacle }
  Reach: { tasks: [{ type: SelectAOE, radius: 130 }, *fighters, *foes, *inSight] }
  Splash: { tasks: [{ type: SelectAOE, radius: 170 }, *fighters, *foes, *inSight] }
  Cloud: { tasks: [{ type: SelectAOE, radius: 260 }, *fighters, *foes, *inSight] }
  Quake: { tasks: [{ type: SelectAOE, radius: 380 }, *fighters, *foes, *inSight] }
  Prey:
    {
      tasks:
        [{ type: SelectActors, class: Fighter }, *foes, { type: SortByDistance }, { type: Limit, count: 1 }],
    }

abilities:
  # What is thrown flies on after its thrower is stunned or dead, so these have no tag to be cancelled by.
  HurlFireball:
    cost: FireballCost
    cooldown: HurlCooldown
    instancing: InstancedPerExecution
    activationBlockedTags: &helpless [Status.Stunned, Status.Dead]
    steps:
      - { type: WaitTargetData, maxRange: 1400, timeout: 1 }
      - &stillAble
        type: If
        formula: sourceHasTag('Status.Stunned') || sourceHasTag('Status.Dead')
        steps: [{ type: End, cancelled: true }]
      - { type: Commit }
      - { type: Throw, class: FireballMissile, speed: 1600 }
      - { type: Set, variable: landed, formula: '0' }
      - type: Repeat
        steps:
          - { type: Fly, burst: FireBurst, preset: Splash }
          - type: If
            formula: vars.landed
            steps: [{ type: ApplyEffect, effect: Burn, to: Targets }, { type: End }]

  HurlVenom:
    cost: VenomCost
    cooldown: VenomCooldown
    instancing: InstancedPerExecution
    activationBlockedTags: *helpless
    steps:
      - { type: WaitTargetData, maxRange: 1000, timeout: 1 }
      - *stillAble
      - { type: Commit }
      - { type: Throw, class: VenomMissile, speed: 1100 }
      - { type: Set, variable: landed, formula: '0' }
      - type: Repeat
        steps:
          - { type: Fly, burst: VenomBurst, preset: Cloud }
          - type: If
            formula: vars.landed
            steps: [{ type: ApplyEffect, effect: Poison, stacks: 5, to: Targets }, { type: End }]

  Shockwave:
    cooldown: ShockwaveCooldown
    activationBlockedTags: *helpless
    steps:
      - { type: Commit }
      - { type: SpawnActor, class: ShockBurst, lifespan: 0.3 }
      - { type: Target, preset: Quake }
      - { type: ApplyEffect, effect: Stun, to: Targets }

  # There is just time to step back from it.
  Bite:
    tags: [Ability.Attack.Bite]
    cooldown: BiteCooldown
    activationBlockedTags: *helpless
    steps:
      - { type: Commit }
      - { type: WaitDelay, seconds: 0.25 }
      - { type: Target, preset: Reach }
      - { type: ApplyEffect, effect: Bitten, to: Targets }

  HurlHex:
    cooldown: HexCooldown
    instancing: InstancedPerExecution
    activationBlockedTags: *helpless
    steps:
      - { type: WaitTargetData, maxRange: 1000, timeout: 1 }
      - { type: Commit }
      - { type: Throw, class: HexMissile, speed: 750 }
      - { type: Set, variable: landed, formula: '0' }
      - type: Repeat
        steps:
          - { type: Fly, burst: HexBurst, preset: Reach }
          - type: If
            formula: vars.landed
            steps: [{ type: ApplyEffect, effect: Hexed, to: Targets }, { type: End }]
