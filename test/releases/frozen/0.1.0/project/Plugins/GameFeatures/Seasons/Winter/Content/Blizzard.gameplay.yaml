tags: [Cooldown.Blizzard, Input.Blizzard]

actorClasses:
  Snowstorm: { components: [SnowstormLook] }

componentClasses:
  SnowstormLook:
    { properties: { look: { shape: Circle, radius: 320, color: '#3fb6f0', opacity: 0.35, layer: 0 } } }

effects:
  Frostbite: { modifiers: [{ attribute: Damage, magnitude: 8 }] }
  BlizzardCooldown: { duration: 7, components: [{ type: TargetTags, tags: [Cooldown.Blizzard] }] }

targetingPresets:
  Storm:
    tasks:
      - { type: SelectAOE, radius: 320 }
      - { type: FilterActorClass, required: [Pawn] }
      - { type: FilterTeam, attitudes: [Hostile, Neutral] }

abilities:
  # It falls from the sky, so walls are no shelter.
  Blizzard:
    cooldown: BlizzardCooldown
    activationBlockedTags: [Status.Stunned, Status.Dead]
    steps:
      - { type: WaitTargetData, maxRange: 1200, timeout: 1 }
      - type: If
        formula: sourceHasTag('Status.Stunned') || sourceHasTag('Status.Dead')
        steps: [{ type: End, cancelled: true }]
      - { type: Commit }
      - { type: SpawnActor, class: Snowstorm, at: TargetLocation, lifespan: 3 }
      - type: Repeat
        count: 6
        steps:
          - { type: Target, preset: Storm, origin: TargetLocation }
          - { type: ApplyEffect, effect: Chill, to: Targets }
          - { type: ApplyEffect, effect: Frostbite, to: Targets }
          - { type: WaitDelay, seconds: 0.5 }
