import * as z from 'zod';
import { caselessEnum } from '../kernel/schemas.js';

export const OPERATIONS = [
  'AddBase',
  'MultiplyAdditive',
  'DivideAdditive',
  'MultiplyCompound',
  'AddFinal',
  'Override',
] as const;

export type Operation = (typeof OPERATIONS)[number];

const OLD_NAMES = {
  Additive: 'AddBase',
  Multiplicitive: 'MultiplyAdditive',
  Division: 'DivideAdditive',
} as const;

export const operationSchema = caselessEnum([
  ...OPERATIONS,
  ...(Object.keys(OLD_NAMES) as (keyof typeof OLD_NAMES)[]),
])
  .default('AddBase')
  .transform((name): Operation =>
    Object.hasOwn(OLD_NAMES, name) ? OLD_NAMES[name as keyof typeof OLD_NAMES] : (name as Operation),
  );

export const channelSchema = z.int().min(0).max(9);

/** A lasting modifier, with its stacks counted in. */
export interface Modifier {
  readonly op: Operation;
  readonly channel: number;
  readonly value: number;
}

export function scaleByStacks(op: Operation, magnitude: number, stacks: number): number {
  if (stacks === 1 || op === 'Override') return magnitude;
  if (op === 'MultiplyCompound') return magnitude ** stacks;
  return op === 'AddBase' || op === 'AddFinal' ? magnitude * stacks : 1 + (magnitude - 1) * stacks;
}

/** What an instant modifier makes of a base value. */
export function execute(op: Operation, base: number, value: number): number {
  if (op === 'Override') return value;
  if (op === 'DivideAdditive') return base / asDivisor(value);
  return op === 'AddBase' || op === 'AddFinal' ? base + value : base * value;
}

/** The current value before bounds. `modifiers` are oldest first. */
export function aggregate(base: number, modifiers: readonly Modifier[]): number {
  let value = base;
  let channels = modifiers.reduce((mask, { channel }) => mask | (1 << channel), 0);
  for (let channel = 0; channels !== 0; channel += 1, channels >>= 1) {
    if (channels & 1) value = aggregateChannel(value, modifiers, channel);
  }
  return value;
}

function aggregateChannel(base: number, modifiers: readonly Modifier[], channel: number): number {
  let added = 0;
  let multiplier = 1;
  let divisor = 1;
  let compound = 1;
  let final = 0;
  for (const { op, value, channel: own } of modifiers) {
    if (own !== channel) continue;
    if (op === 'Override') return value;
    if (op === 'AddBase') added += value;
    else if (op === 'MultiplyAdditive') multiplier += value - 1;
    else if (op === 'DivideAdditive') divisor += value - 1;
    else if (op === 'MultiplyCompound') compound *= value;
    else final += value;
  }
  return (((base + added) * multiplier) / asDivisor(divisor)) * compound + final;
}

/** Sums such as 1 - 0.7 - 0.3 miss zero by a rounding error, and mean it all the same. */
function asDivisor(value: number): number {
  return Math.abs(value) < 1e-12 ? 1 : value;
}
