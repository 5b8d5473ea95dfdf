import { isPlainObject } from '../../src/engine/kernel/plain-data.js';
import type { Json } from '../support/client.js';
import { inSeconds } from '../support/fleet.js';
import { ApiDocument } from './api-document.js';
import type { Dice } from './dice.js';

const WORDS = ['a', 'b', 'c'];

/** What the sample game has, by the fields and path parts that name it. `x.key` is a key of the map `x`. */
const NAMES: Readonly<Record<string, readonly unknown[]>> = {
  'name feature features key match targets.key features.key': ['Winter', 'shop', 'Autumn', 'Weather', 'Pack'],
  world: ['arena'],
  stream: ['control', 'worlds/arena'],
  types: ['actor.*', 'feature.state-changed', 'effect.*'],
  'actor actors source target targets instigator causer ignore': ['hero', 'hero', 'hero', 'foe', 'foe', 'a'],
  'controller playerState': ['hero-state', 'foe-state', 'foe'],
  'class actorClass': ['Hero', 'Hero', 'ArenaPlayer', 'Snowman', 'Wall', 'Pawn'],
  'component componentClass': ['SnowTrail', 'HeroInput'],
  'tag tags any all none anyExact allExact setByCaller.key': [
    'Status.Stunned',
    'Status',
    'Event.Hit',
    'Team.Red',
  ],
  'attribute attributes.key': ['Health', 'Mana', 'Damage', 'MoveSpeed'],
  'state before reached': ['InitState.Spawned', 'InitState.GameplayReady', 'InitState.Equipped'],
  ability: ['Fireball', 'Snowball', 'Blizzard'],
  effect: ['Poison', 'Chill', 'Burn', 'Stun'],
  input: ['Input.Fire'],
  preset: ['Blast', 'NearestFoe'],
  experience: ['Deathmatch', 'SnowballFight'],
  cheat: ['BuildSnowman'],
  registry: ['Loot'],
  row: ['Chest'],
  section: ['effects', 'abilities', 'actions', 'curveTables'],
  cron: ['* * * * *', '0 0 29 2 *', '0 0 31 2 *', '@daily'],
  timeZone: ['UTC', 'Europe/Paris'],
  'id handle agent player labels labels.key labels.value': WORDS,
};

const ODD_TEXT = [
  '',
  ' ',
  '__proto__',
  'constructor',
  '\0',
  '\ud800',
  '💥',
  '..',
  '*',
  '{a,b',
  "'; --",
  'x'.repeat(300),
];
const ODD_NUMBERS = [0, -1, 0.5, 5e-324, 1e-9, 1e9, -1e9, 2 ** 31, 2 ** 53, 1e308, -1e308];
const ODD_TIMES = [
  '0000-01-01T00:00:00Z',
  '9999-12-31T23:59:59Z',
  '2026-02-30T00:00:00Z',
  '2016-12-31T23:59:60Z',
];
const ODD_VALUES = [
  null,
  true,
  [],
  {},
  [null],
  [[]],
  { constructor: 1 },
  JSON.parse('{"__proto__":{"a":1}}'),
];

/** Makes generated values name things that exist, and spoils some. */
export class Inputs {
  readonly #names = new Map(
    Object.entries(NAMES).flatMap(([fields, names]) => fields.split(' ').map((field) => [field, [...names]])),
  );
  readonly #definitions = new ApiDocument('definitions.schema.json');

  constructor(private readonly dice: Dice) {}

  /** Replaces the names for a field. */
  know(field: string, ...values: unknown[]): void {
    this.#names.set(field, values);
  }

  nameFor(field: string): unknown {
    const names = this.#names.get(field);
    return names && this.dice.pick(names);
  }

  realistic(value: Json, field = ''): Json {
    const { dice } = this;
    if (field === 'tasks') return this.#tasks();
    if (field === 'snapshot') return this.nameFor(field);
    if (Array.isArray(value)) return value.map((item) => this.realistic(item, field));
    if (typeof value === 'number') return dice.chance(0.85) ? dice.pick([1, 1, 1, 2, 3, 100]) : value;
    if (typeof value === 'string') {
      if (['at', 'until'].includes(field)) return inSeconds(dice.pick([-5, 0, 3600]));
      // Enum values begin with a capital, and stay as they are.
      return /^[A-Z][a-z]{3}[A-Za-z]*$/.test(value) ? value : (this.nameFor(field) ?? value);
    }
    if (!isPlainObject(value)) return value;
    const isMap = this.#names.has(`${field}.key`);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) =>
        isMap
          ? [this.nameFor(`${field}.key`), this.realistic(inner, `${field}.value`)]
          : [key, this.realistic(inner, key)],
      ),
    );
  }

  /** Changes one place, at any depth: more often to an extreme of its own type than to another type. */
  spoil(value: Json): Json {
    const { dice } = this;
    if (typeof value === 'number' && dice.chance(0.8)) return dice.pick(ODD_NUMBERS);
    if (typeof value === 'string' && dice.chance(0.8))
      return dice.pick(/^\d{4}-/.test(value) ? ODD_TIMES : [...ODD_TEXT, value.toUpperCase()]);
    const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
    if (entries.length === 0 || dice.chance(0.05)) return dice.pick([...ODD_VALUES, 'x', 7]);
    const place = dice.below(entries.length);
    const [key, inner] = entries[place]!;
    const deeper = [[key, this.spoil(inner)]];
    const others = [[], [[dice.pick(ODD_TEXT), inner]], [entries[place], [key.toUpperCase(), inner]]];
    const changed: Json = entries.toSpliced(
      place,
      1,
      ...((dice.chance(0.75) ? deeper : dice.pick(others)) as Json),
    );
    return Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);
  }

  /** The API leaves the fields of targeting tasks to the schema of definition files. */
  #tasks(): Json {
    const tasks = { type: 'array', items: { $ref: '#/$defs/targetingTasks' } };
    const generated = this.#definitions.generate(tasks, this.dice);
    return [{ type: 'SelectActors', class: 'Hero' }, ...this.realistic(generated)];
  }
}
