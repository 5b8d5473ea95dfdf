# A player who only stands there must lose, but not before there was time to react.
project: ..
experience: Brawl
seeds: 5
health: [Shield, Health]
stopAtDeathOf: player

actors:
  player:

expect:
  - { timeToKill: player, atLeast: 6, atMost: 15 }
