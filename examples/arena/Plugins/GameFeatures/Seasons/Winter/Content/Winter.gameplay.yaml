tags:
  - Weather.Snow
  - { name: Status.Frozen, comment: Cannot move until thawed }
  - Ability.Attack.Snowball
  - Cooldown.Snowball
  - GameplayCue.Chill

actorClasses:
  Snowman:
    components: [SnowmanLook]
    collider: { shape: Capsule, radius: 80, halfHeight: 120 }

componentClasses:
  SnowmanLook:
    { properties: { look: { shape: Circle, radius: 80, color: '#ffffff', layer: 1, label: Snowman } } }
  SnowTrail:
    extends: PawnComponent
    properties: { length: 3 }
  SnowballPouch:
    extends: PlayerStateComponent
    properties: { snowballs: 5 }

effects:
  Chill:
    duration: 4
    modifiers: [{ attribute: MoveSpeed, op: MultiplyAdditive, magnitude: 0.5 }]
    stacking: { limit: 1 }
    cues: [GameplayCue.Chill]
  SnowballCooldown:
    duration: 1
    components: [{ type: TargetTags, tags: [Cooldown.Snowball] }]

abilities:
  Snowball:
    tags: [Ability.Attack.Snowball]
    cooldown: SnowballCooldown
    activationBlockedTags: [Status.Stunned, Status.Dead]
    steps:
      - { type: Commit }
      - { type: ApplyEffect, effect: Chill, to: Targets }

actions:
  - type: External
    class: GameFeatureAction_AddWorldPartitionContent
    properties: { ExternalDataLayerAsset: /Winter/DL_Snow }
  - type: AddComponents
    components:
      - { actorClass: Hero, componentClass: SnowTrail }
      - { actorClass: ArenaPlayer, componentClass: SnowballPouch, client: false }
  - type: AddActors
    actors:
      - { id: snowman-north, class: Snowman, location: { x: 1500 } }
      - { id: snowman-south, class: Snowman, location: { x: -1500 } }
  - type: AddDataRegistrySource
    registry: Loot
    priority: 10
    rows:
      Chest: { gold: 50 }
      Stocking: { gold: 5, candy: 3 }
  - type: AddCheats
    cheats:
      - name: BuildSnowman
        description: One more snowman.
        commands: [{ type: spawnActor, class: Snowman }]
  - type: AddAbilities
    actorClass: Hero
    abilities: [Snowball]
  - type: AddGameplayCues
    cues: [{ tag: GameplayCue.Chill, notify: Aura, properties: { color: '#3fb6f0' } }]

  # What a player at a screen gets: snow on the floor, and a blizzard to call down.
  - type: AddAbilities
    actorClass: Contender
    abilities: [{ ability: Blizzard, input: Input.Blizzard }]
  - type: AddInputMappings
    actorClass: Contender
    mappings: [{ mapping: Winter, keys: { E: Input.Blizzard } }]
  - type: AddWidgets
    actorClass: Contender
    widgets:
      - widget: Scene
        properties: { priority: 10, floor: '#c5d8e8', ink: '#16222e', weather: Snow }
      - widget: Ability
        slot: Bottom
        properties:
          {
            order: 10,
            label: Blizzard,
            ability: Blizzard,
            input: Input.Blizzard,
            range: 1200,
            color: '#3fb6f0',
          }
