# How fast does a mage who casts whenever she can kill a knight who stands still?
project: ..
experience: Deathmatch
levels: [1, 5, 10]
health: [Shield, Health]
stopAtDeathOf: knight

actors:
  mage: { team: 1 }
  knight: { team: 2, location: { x: 800 } }

timeline:
  - { every: tick, actor: mage, cast: Fireball, target: knight }

expect:
  - { timeToKill: knight, is: 6.5, levels: 1 }
  - { timeToKill: knight, atMost: 3, levels: [5, 10] }
  - { dps: mage, atLeast: 15 }
  - { survives: mage }
