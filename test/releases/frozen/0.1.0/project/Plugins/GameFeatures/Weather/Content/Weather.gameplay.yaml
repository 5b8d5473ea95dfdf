actions:
  - type: External
    class: GameFeatureAction_AddWorldPartitionContent
    properties: { ExternalDataLayerAsset: /Weather/DL_Sky }
