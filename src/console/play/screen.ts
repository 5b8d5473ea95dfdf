import type { MirroredActor } from '../../client/index.js';
import { colourIn, fieldsIn, lengthIn, numberIn, textIn, type Fields } from '../scene/fields.js';
import type { Point } from '../scene/draw-looks.js';
import { gaugeIn, type Gauge } from '../scene/looks.js';

export interface Scene {
  readonly width: number;
  readonly height: number;
  readonly floor: string;
  readonly ink: string;
  readonly weather: string | undefined;
}

interface Labelled {
  readonly label: string;
  readonly color: string;
}

export interface AbilitySlot extends Labelled {
  readonly ability: string;
  readonly input: string;
  /** Only one that is aimed has it. */
  readonly range: number | undefined;
}

/** What a player's widgets and input mappings say. Whatever is malformed or unknown is left out. */
export interface Screen {
  readonly scene: Scene | undefined;
  /** By input tag. */
  readonly directions: ReadonlyMap<string, Point>;
  readonly abilities: readonly AbilitySlot[];
  readonly meters: readonly (Gauge & Labelled)[];
  readonly counters: readonly { readonly label: string; readonly attribute: string }[];
  readonly notices: readonly { readonly tag: string; readonly text: string }[];
  /** The input tag of each key, by Unreal's name for it. */
  readonly keys: ReadonlyMap<string, string>;
}

type Described = Pick<MirroredActor, 'widgets' | 'inputMappings'>;

export function screenOf({ widgets = [], inputMappings = [] }: Partial<Described>): Screen {
  const all = (kind: string, rank = 'order'): Fields[] =>
    widgets
      .flatMap(({ widget, properties }) => (widget === kind ? [properties] : []))
      .sort((a, b) => (numberIn(a[rank]) ?? 0) - (numberIn(b[rank]) ?? 0));
  const mappings = inputMappings.toSorted((a, b) => a.priority - b.priority);
  return {
    scene: sceneIn(all('Scene', 'priority')),
    directions: new Map(all('Movement').flatMap(directionsIn)),
    abilities: all('Ability').flatMap(abilityIn),
    meters: all('Meter').flatMap((fields) => {
      const gauge = gaugeIn(fields);
      return gauge ? { ...gauge, ...labelledIn(fields, gauge.attribute) } : [];
    }),
    counters: all('Counter').flatMap((fields) => {
      const attribute = textIn(fields.attribute);
      return attribute ? { attribute, label: textIn(fields.label) ?? attribute } : [];
    }),
    notices: all('Notice').flatMap((fields) => {
      const [tag, text] = [textIn(fields.tag), textIn(fields.text)];
      return tag && text ? { tag, text } : [];
    }),
    keys: new Map(mappings.flatMap(({ keys }) => Object.entries(keys))),
  };
}

export function keysOf({ keys }: Screen, input: string): string[] {
  return [...keys].flatMap(([key, bound]) => (bound === input ? [key] : []));
}

function sceneIn(layers: readonly Fields[]): Scene | undefined {
  if (layers.length === 0) return undefined;
  const fields = Object.fromEntries(layers.flatMap((layer) => Object.entries(layer)));
  return {
    width: lengthIn(fields.width) ?? 4000,
    height: lengthIn(fields.height) ?? 2400,
    floor: colourIn(fields.floor) ?? '#232934',
    ink: colourIn(fields.ink) ?? '#e8ecf2',
    weather: textIn(fields.weather),
  };
}

function directionsIn({ directions }: Fields): [string, Point][] {
  return Object.entries(fieldsIn(directions) ?? {}).map(([input, vector]) => [
    input,
    { x: numberIn(fieldsIn(vector)?.x) ?? 0, y: numberIn(fieldsIn(vector)?.y) ?? 0 },
  ]);
}

function abilityIn(fields: Fields): AbilitySlot | [] {
  const [ability, input] = [textIn(fields.ability), textIn(fields.input)];
  if (!ability || !input) return [];
  return { ability, input, range: lengthIn(fields.range), ...labelledIn(fields, ability) };
}

function labelledIn({ label, color }: Fields, name: string): Labelled {
  return { label: textIn(label) ?? name, color: colourIn(color) ?? '#8891a5' };
}
