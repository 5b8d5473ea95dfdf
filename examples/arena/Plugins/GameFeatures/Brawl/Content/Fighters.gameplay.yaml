tags: [Status.Bot]

attributeSets:
  Tally: { attributes: { Kills: {}, Deaths: {} } }

# Each fighter is a player state, which lasts, and a body, which dies.
actorClasses:
  Fighter:
    extends: Character
    abilitySystem: PlayerState
    moveSpeed: MoveSpeed
    slides: true
    collider: { shape: Capsule, radius: 50, halfHeight: 90, responses: { Visibility: Overlap } }
  Mage: { extends: Fighter, components: [MageLook] }
  Imp: { extends: Fighter, components: [ImpLook] }
  Shaman: { extends: Fighter, components: [ShamanLook] }

  BrawlPlayer:
    extends: Contender
    abilitySystem:
      attributeSets: [Tally]
      effects: [ManaFlow]
      abilities:
        - { ability: HurlFireball, input: Input.Fire }
        - { ability: HurlVenom, input: Input.Venom }
        - { ability: Shockwave, input: Input.Shockwave }
        - Fall
  Brain:
    extends: PlayerState
    abilitySystem: { attributeSets: [Vitals, Tally], effects: [Awake], abilities: [Fall] }
  ImpBrain: { extends: Brain, abilitySystem: { abilities: [ImpMind, Bite] } }
  ShamanBrain: { extends: Brain, abilitySystem: { abilities: [ShamanMind, HurlHex] } }

effects:
  Awake: { duration: Infinite, components: [{ type: TargetTags, tags: [Status.Bot] }] }
  ManaFlow: { duration: Infinite, period: 0.5, modifiers: [{ attribute: Mana, magnitude: 8 }] }
  Defeat: { modifiers: [{ attribute: Deaths, magnitude: 1 }] }
  Bounty:
    modifiers:
      - { attribute: Kills, magnitude: 1 }
      - { attribute: Health, magnitude: 10, targetTags: { ignore: [Status.Dead] } }
  Mend: { modifiers: [{ attribute: Health, op: Override, magnitude: { attribute: MaxHealth } }] }

abilities:
  Fall:
    netSecurity: ServerOnly
    netExecution: ServerOnly
    triggers: [{ tag: Event.Death }]
    activationOwnedTags: [Status.Dead]
    cancelAbilitiesWithTags: [Ability.Attack]
    steps:
      - { type: ApplyEffect, effect: Defeat }
      - { type: ApplyEffect, effect: Bounty, to: EventInstigator }
      - { type: SpawnActor, class: Ashes, lifespan: 2 }
      - { type: DestroyActor }
      - { type: WaitDelay, seconds: 3 }
      # An opponent's mind finds it a new body by itself.
      - type: If
        formula: sourceHasTag('Status.Bot')
        steps: [{ type: ApplyEffect, effect: Mend }]
        else: [{ type: ApplyEffect, effect: Revive }, { type: Appear, class: Mage }]

  # A mind runs for the whole match, and rests while its owner is dead.
  ImpMind:
    triggers: [{ tag: Status.Bot, source: OwnedTagPresent }]
    steps:
      - type: Repeat
        steps:
          - { type: Appear, class: Imp }
          - { type: Hunt, attack: Bite, reach: 150 }
          - { type: WaitDelay, seconds: 0.2 }
          - { type: WaitTag, tag: Status.Dead, present: false }
  ShamanMind:
    triggers: [{ tag: Status.Bot, source: OwnedTagPresent }]
    steps:
      - type: Repeat
        steps:
          - { type: Appear, class: Shaman }
          - { type: Hunt, attack: HurlHex, reach: 900 }
          - { type: WaitDelay, seconds: 0.2 }
          - { type: WaitTag, tag: Status.Dead, present: false }
