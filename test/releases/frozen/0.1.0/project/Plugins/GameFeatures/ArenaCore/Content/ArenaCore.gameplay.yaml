actions:
  - type: External
    class: GameFeatureAction_AddWidgets
    properties: { Layout: /ArenaCore/UI/W_ArenaHUD }
