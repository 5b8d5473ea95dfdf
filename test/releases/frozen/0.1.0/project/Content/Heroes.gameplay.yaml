tags:
  - { name: InitState.Equipped, comment: A state that a world can add to its order }

actorClasses:
  Hero:
    extends: Character
    components: [PawnExtension, HeroInput]
    abilitySystem: PlayerState
    moveSpeed: MoveSpeed
    # Heroes bump into each other, but one is no cover for another.
    collider: { shape: Capsule, radius: 34, halfHeight: 88, responses: { Visibility: Overlap } }
  Wall:
    collider: { shape: Box, halfExtents: { x: 10, y: 200, z: 150 } }
  ArenaPlayer:
    extends: PlayerState
    components: [Score]
    abilitySystem:
      attributeSets: [Vitals]
      abilities: [{ ability: Fireball, input: Input.Fire }, Respawn]
  # A player at a screen. Modes and seasons hang their keys and widgets on it, and need not know each other.
  Contender:
    extends: PlayerState
    abilitySystem: { attributeSets: [Vitals] }

componentClasses:
  # Lyra's handshake. The pawn goes on only when every other part of the hero has its data,
  # and input is bound only once the pawn has gone on.
  PawnExtension:
    extends: PawnComponent
    initState:
      requires:
        InitState.DataAvailable:
          facts: [PawnData, Controller]
        InitState.DataInitialized:
          allFeatures: InitState.DataAvailable
  HeroInput:
    extends: PawnComponent
    properties: { sensitivity: 1 }
    initState:
      requires:
        InitState.DataAvailable:
          facts: [Controller, PlayerState]
        InitState.DataInitialized:
          features:
            PawnExtension: InitState.DataInitialized
  Score:
    extends: PlayerStateComponent
    properties: { points: 0 }
