tags:
  - Weather.Snow
  - { name: Status.Frozen, comment: Cannot move until thawed }
actions:
  - type: External
    class: GameFeatureAction_AddWorldPartitionContent
    properties: { ExternalDataLayerAsset: /Winter/DL_Snow }
