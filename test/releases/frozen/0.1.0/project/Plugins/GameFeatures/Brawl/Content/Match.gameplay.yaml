# The experience places everything, so this feature changes no world that has not chosen it.
experiences:
  Brawl:
    features: [Brawl]
    playerState: BrawlPlayer
    defaultPawn: Mage
    actionSets: [BrawlMap, BrawlOpponents, BrawlControls, BrawlScreen]

actionSets:
  BrawlMap:
    actions:
      - type: AddActors
        actors:
          - { id: floor, class: Slab, location: { z: -141 } }
          - { id: ceiling, class: Slab, location: { z: 141 } }
          - { id: wall-top, class: LongWall, location: { y: -1050 } }
          - { id: wall-bottom, class: LongWall, location: { y: 1050 } }
          - { id: wall-left, class: SideWall, location: { x: -1750 } }
          - { id: wall-right, class: SideWall, location: { x: 1750 } }
          - { id: screen-left, class: Screen, location: { x: -800 } }
          - { id: screen-right, class: Screen, location: { x: 800 } }
          - { id: pillar-top, class: Pillar, location: { y: -520 } }
          - { id: pillar-bottom, class: Pillar, location: { y: 520 } }
          - { class: SpawnPoint, location: { x: -1450, y: -750 } }
          - { class: SpawnPoint, location: { x: 1450, y: 750 } }
          - { class: SpawnPoint, location: { x: 1450, y: -750 } }
          - { class: SpawnPoint, location: { x: -1450, y: 750 } }
          - { class: SpawnPoint, location: { y: -830 } }
          - { class: SpawnPoint, location: { y: 830 } }

  BrawlOpponents:
    actions:
      - type: AddActors
        actors:
          - {
              id: imp-1,
              class: ImpBrain,
              team: 2,
              attributes: &imp { MaxHealth: 60, Shield: 0, MoveSpeed: 340 },
            }
          - { id: imp-2, class: ImpBrain, team: 2, attributes: *imp }
          - { id: imp-3, class: ImpBrain, team: 2, attributes: *imp }
          - { id: shaman, class: ShamanBrain, team: 2, attributes: { Shield: 0, MoveSpeed: 240 } }
