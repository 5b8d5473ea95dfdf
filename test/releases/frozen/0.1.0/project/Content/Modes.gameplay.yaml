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
    actionSets: [StandardControls, CombatCues]
    actions:
      - type: AddWidgets
        widgets: [{ widget: KillFeed, slot: TopRight }]
  # It is winter in these worlds, whatever the season is elsewhere.
  SnowballFight:
    defaultPawn: Hero
    playerState: ArenaPlayer
    actionSets: [StandardControls, CombatCues]
    features: [Winter]
