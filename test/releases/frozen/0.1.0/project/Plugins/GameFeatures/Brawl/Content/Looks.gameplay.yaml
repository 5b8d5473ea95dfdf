# A client draws each component that has a `look`, where its actor is.
actorClasses:
  SpawnPoint: {}
  # One lies below the fighters and one above, or a player could move up and over the walls.
  Slab:
    collider:
      { shape: Box, halfExtents: { x: 1800, y: 1100, z: 50 }, responses: { default: Ignore, Pawn: Block } }
  LongWall:
    components: [LongWallLook]
    collider: { shape: Box, halfExtents: { x: 1800, y: 50, z: 150 } }
  SideWall:
    components: [SideWallLook]
    collider: { shape: Box, halfExtents: { x: 50, y: 1100, z: 150 } }
  Screen:
    components: [ScreenLook]
    collider: { shape: Box, halfExtents: { x: 40, y: 240, z: 150 } }
  Pillar:
    components: [PillarLook]
    collider: { shape: Capsule, radius: 110, halfHeight: 300 }
  FireballMissile: { components: [FireballLook] }
  VenomMissile: { components: [VenomLook] }
  HexMissile: { components: [HexLook] }
  FireBurst: { components: [FireBurstLook] }
  VenomBurst: { components: [VenomBurstLook] }
  HexBurst: { components: [HexBurstLook] }
  ShockBurst: { components: [ShockBurstLook] }
  Ashes: { components: [AshesLook] }

componentClasses:
  MageLook:
    properties:
      look:
        {
          shape: Circle,
          radius: 50,
          color: '#4da3ff',
          layer: 2,
          facing: true,
          bar: &life { attribute: Health, max: MaxHealth },
        }
  ImpLook:
    properties:
      look: { shape: Circle, radius: 50, color: '#e5484d', layer: 2, facing: true, bar: *life, label: Imp }
  ShamanLook:
    properties:
      look: { shape: Circle, radius: 50, color: '#b06be0', layer: 2, facing: true, bar: *life, label: Shaman }

  LongWallLook: { properties: { look: { shape: Box, width: 3600, height: 100, color: '#5d6675', layer: 1 } } }
  SideWallLook: { properties: { look: { shape: Box, width: 100, height: 2200, color: '#5d6675', layer: 1 } } }
  ScreenLook: { properties: { look: { shape: Box, width: 80, height: 480, color: '#727c8d', layer: 1 } } }
  PillarLook: { properties: { look: { shape: Circle, radius: 110, color: '#727c8d', layer: 1 } } }

  FireballLook: { properties: { look: { shape: Circle, radius: 26, color: '#ff9f2e', layer: 3 } } }
  VenomLook: { properties: { look: { shape: Circle, radius: 22, color: '#6fd04b', layer: 3 } } }
  HexLook: { properties: { look: { shape: Circle, radius: 22, color: '#d58cff', layer: 3 } } }

  FireBurstLook:
    { properties: { look: { shape: Circle, radius: 170, color: '#ff7a1a', opacity: 0.5, layer: 0 } } }
  VenomBurstLook:
    { properties: { look: { shape: Circle, radius: 260, color: '#6fd04b', opacity: 0.4, layer: 0 } } }
  HexBurstLook:
    { properties: { look: { shape: Circle, radius: 130, color: '#d58cff', opacity: 0.4, layer: 0 } } }
  ShockBurstLook:
    { properties: { look: { shape: Circle, radius: 380, color: '#ffe14d', opacity: 0.35, layer: 0 } } }
  AshesLook: { properties: { look: { shape: Circle, radius: 40, color: '#11141a', opacity: 0.6, layer: 0 } } }
