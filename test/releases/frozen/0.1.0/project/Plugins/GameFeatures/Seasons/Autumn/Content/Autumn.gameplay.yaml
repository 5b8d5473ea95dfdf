tags:
  - { name: Weather.Fog, comment: Shortens sight }
actions:
  - type: External
    class: GameFeatureAction_AddWorldPartitionContent
    properties: { ExternalDataLayerAsset: /Autumn/DL_Leaves }
