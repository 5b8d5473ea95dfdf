import type { MirroredActor, MirroredSystem } from '../../client/index.js';
import { amountIn, colourIn, fieldsIn, lengthIn, numberIn, textIn, type Amount } from './fields.js';

export interface Gauge {
  readonly attribute: string;
  readonly max: Amount;
}

/** How a component says that it is drawn from above. A circle's width and height are its diameter. */
export interface Look {
  readonly shape: 'Circle' | 'Box';
  readonly width: number;
  readonly height: number;
  readonly color: string;
  readonly opacity: number;
  readonly layer: number;
  readonly label: string | undefined;
  readonly facing: boolean;
  readonly bar: Gauge | undefined;
}

export function gaugeIn(value: unknown): Gauge | undefined {
  const fields = fieldsIn(value);
  const [attribute, max] = [textIn(fields?.attribute), amountIn(fields?.max)];
  return attribute === undefined || max === undefined ? undefined : { attribute, max };
}

export function amountOf(amount: Amount, system: MirroredSystem | undefined): number | undefined {
  return typeof amount === 'number' ? amount : system?.attributes[amount]?.current;
}

/** From 0 to 1, or nothing if the system lacks an attribute. */
export function fillOf({ attribute, max }: Gauge, system: MirroredSystem | undefined): number | undefined {
  const [value, most] = [amountOf(attribute, system), amountOf(max, system)];
  return value === undefined || !most ? undefined : Math.min(1, Math.max(0, value / most));
}

/** Nothing, unless it has a known shape and its size. */
export function lookIn(value: unknown): Look | undefined {
  const fields = fieldsIn(value);
  const shape = fields?.shape;
  if (!fields || (shape !== 'Circle' && shape !== 'Box')) return undefined;
  const diameter = 2 * (lengthIn(fields.radius) ?? 0);
  const [width, height] =
    shape === 'Box' ? [fields.width, fields.height].map(lengthIn) : [diameter, diameter];
  if (!width || !height) return undefined;
  return {
    shape,
    width,
    height,
    color: colourIn(fields.color) ?? '#8891a5',
    opacity: Math.min(1, Math.max(0, numberIn(fields.opacity) ?? 1)),
    layer: numberIn(fields.layer) ?? 0,
    label: textIn(fields.label),
    facing: fields.facing === true,
    bar: gaugeIn(fields.bar),
  };
}

/** Reads an actor's looks once, and not for each frame: a mirror replaces `components` when they change. */
export class Looks {
  readonly #known = new WeakMap<object, readonly Look[]>();

  of({ components }: Pick<MirroredActor, 'components'>): readonly Look[] {
    let looks = this.#known.get(components);
    if (!looks) {
      looks = components.flatMap(({ properties }) => lookIn(properties.look) ?? []);
      this.#known.set(components, looks);
    }
    return looks;
  }
}
