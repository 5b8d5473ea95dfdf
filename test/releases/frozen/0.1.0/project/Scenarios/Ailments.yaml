# Poison gets past a shield, a stun stops casting, and winter's snowballs slow.
project: ..
experience: Deathmatch
seconds: 10
health: [Shield, Health]

actors:
  rogue: { team: 1 }
  knight: { team: 2, location: { x: 300 } }

timeline:
  - { actor: rogue, apply: Poison, stacks: 3, target: knight }
  - { at: 1, actor: rogue, apply: Stun, target: knight }
  - { at: 2, actor: knight, cast: Fireball, target: rogue, refused: TagsBlocked }
  - { at: 6, activate: Winter }
  - { at: 7, actor: rogue, cast: Snowball, target: knight }

expect:
  - { damage: rogue, is: 30 }
  - { attribute: Shield, of: knight, is: 25 }
  - { at: 2, has: Status.Stunned, of: knight }
  - { at: 3, lacks: Status.Stunned, of: knight }
  - { at: 8, attribute: MoveSpeed, of: knight, is: 300 }
