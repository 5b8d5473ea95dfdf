# Base content is always there. Features add to it.
tags: [Cooldown.Strike]

attributeSets:
  Vitals:
    attributes:
      Health: { initial: 100, min: 0, max: 100 }

actorClasses:
  Hero:
    extends: Character
    abilitySystem:
      attributeSets: [Vitals]
      abilities: [Strike]

effects:
  Hit:
    modifiers: [{ attribute: Health, magnitude: -20 }]
  StrikeCooldown:
    duration: 1
    components: [{ type: TargetTags, tags: [Cooldown.Strike] }]

abilities:
  Strike:
    cooldown: StrikeCooldown
    steps:
      - { type: Commit }
      - { type: ApplyEffect, effect: Hit, to: Targets }

experiences:
  Duel:
    defaultPawn: Hero
