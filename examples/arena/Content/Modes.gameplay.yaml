tags: [Input.Fire, Input.Jump]

actionSets:
  StandardControls:
    actions:
      - type: AddInputMappings
        mappings:
          - mapping: OnFoot
            keys: { LeftMouseButton: Input.Fire, SpaceBar: Input.Jump }

experiences:
  Deathmatch:
    defaultPawn: Hero
    playerState: ArenaPlayer
    actionSets: [StandardControls]
    actions:
      - type: AddWidgets
        widgets: [{ widget: KillFeed, slot: TopRight }]
  # It is winter in these worlds, whatever the season is elsewhere.
  SnowballFight:
    defaultPawn: Hero
    playerState: ArenaPlayer
    actionSets: [StandardControls]
    features: [Winter]
