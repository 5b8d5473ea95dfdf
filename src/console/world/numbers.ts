import type { Vector } from '../../client/index.js';

const PLAIN = new Intl.NumberFormat('en', { maximumFractionDigits: 3, signDisplay: 'negative' });

/** To three decimals at most. */
export function figureOf(value: number): string {
  return PLAIN.format(value);
}

export function lengthOf(centimetres: number): string {
  if (centimetres >= 100_000) return `${figureOf(centimetres / 100_000)} km`;
  return centimetres >= 100 ? `${figureOf(centimetres / 100)} m` : `${figureOf(centimetres)} cm`;
}

export function coordinatesOf({ x, y, z }: Vector): string {
  return [x, y, z].map((each) => Math.round(each)).join(', ');
}
