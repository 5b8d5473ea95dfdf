# All that a client needs to know to be this game.
tags: [Input.Move.Down, Input.Move.Left, Input.Move.Right, Input.Move.Up, Input.Shockwave, Input.Venom]

actionSets:
  BrawlControls:
    actions:
      - type: AddInputMappings
        actorClass: Contender
        mappings:
          - mapping: Brawl
            keys:
              W: Input.Move.Up
              A: Input.Move.Left
              S: Input.Move.Down
              D: Input.Move.Right
              Up: Input.Move.Up
              Left: Input.Move.Left
              Down: Input.Move.Down
              Right: Input.Move.Right
              LeftMouseButton: Input.Fire
              F: Input.Fire
              Q: Input.Venom
              SpaceBar: Input.Shockwave

  BrawlScreen:
    actions:
      - type: AddWidgets
        actorClass: Contender
        widgets:
          - widget: Scene
            properties: { priority: 0, width: 3600, height: 2200, floor: '#232934', ink: '#e8ecf2' }
          - widget: Movement
            properties:
              directions:
                Input.Move.Up: { y: -1 }
                Input.Move.Down: { y: 1 }
                Input.Move.Left: { x: -1 }
                Input.Move.Right: { x: 1 }
          - widget: Ability
            slot: Bottom
            properties:
              {
                order: 1,
                label: Fireball,
                ability: HurlFireball,
                input: Input.Fire,
                range: 1400,
                color: '#ff9f2e',
              }
          - widget: Ability
            slot: Bottom
            properties:
              {
                order: 2,
                label: Poison,
                ability: HurlVenom,
                input: Input.Venom,
                range: 1000,
                color: '#6fd04b',
              }
          - widget: Ability
            slot: Bottom
            properties:
              { order: 3, label: Stun, ability: Shockwave, input: Input.Shockwave, color: '#ffe14d' }
          - {
              widget: Meter,
              slot: TopLeft,
              properties: { label: Health, attribute: Health, max: MaxHealth, color: '#e5484d' },
            }
          - {
              widget: Meter,
              slot: TopLeft,
              properties: { label: Shield, attribute: Shield, max: 25, color: '#9fb4cc' },
            }
          - {
              widget: Meter,
              slot: TopLeft,
              properties: { label: Mana, attribute: Mana, max: 100, color: '#4da3ff' },
            }
          - { widget: Counter, slot: TopRight, properties: { label: Score, attribute: Kills } }
          - { widget: Counter, slot: TopRight, properties: { label: Deaths, attribute: Deaths } }
          - {
              widget: Notice,
              slot: Center,
              properties: { tag: Status.Dead, text: You fell. Back in a moment. },
            }
          - { widget: Notice, slot: Center, properties: { tag: Status.Stunned, text: Stunned } }
      - type: AddGameplayCues
        cues:
          - { tag: GameplayCue.Burn, notify: Flash, properties: { color: '#ff9f2e' } }
          - { tag: GameplayCue.Bite, notify: Flash, properties: { color: '#e5484d' } }
          - { tag: GameplayCue.Hex, notify: Flash, properties: { color: '#d58cff' } }
          - { tag: GameplayCue.Poison, notify: Aura, properties: { color: '#6fd04b' } }
          - { tag: GameplayCue.Stun, notify: Aura, properties: { color: '#ffe14d' } }
