tags:
  - Weather.Snow
  - { name: Status.Frozen, comment: Cannot move until thawed }

actorClasses:
  Snowman: {}

componentClasses:
  SnowTrail:
    extends: PawnComponent
    properties: { length: 3 }
  SnowballPouch:
    extends: PlayerStateComponent
    properties: { snowballs: 5 }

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
