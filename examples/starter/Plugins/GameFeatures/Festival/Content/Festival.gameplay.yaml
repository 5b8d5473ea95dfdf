componentClasses:
  PartyHat:
    extends: PawnComponent
    properties: { colour: red }

effects:
  FeastHealing:
    modifiers: [{ attribute: Health, magnitude: 10 }]

abilities:
  Feast:
    steps:
      - { type: Commit }
      - { type: ApplyEffect, effect: FeastHealing, to: Self }

# Applied to every world when the feature activates, and undone when it deactivates.
actions:
  - type: AddComponents
    components: [{ actorClass: Hero, componentClass: PartyHat }]
  - type: AddAbilities
    actorClass: Hero
    abilities: [Feast]
