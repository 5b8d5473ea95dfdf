tags: [Currency.Coins]
actions:
  - type: External
    class: GameFeatureAction_AddWidgets
    properties: { Layout: /Shop/UI/W_Shop }
