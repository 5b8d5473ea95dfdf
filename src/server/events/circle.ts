import type { Circle } from '../../engine/players/replication.js';

/** A set of players as text, which is cheap to pass between threads and to keep. Empty text is all of them. */
export type PackedCircle = string;

export function packCircle(circle: Circle): PackedCircle {
  return circle === 'all' ? '' : `,${circle.join()},`;
}

export function isInCircle(circle: PackedCircle | undefined, serial: number): boolean {
  return !circle || circle.includes(`,${serial},`);
}

/** The players that it singles out. */
export function namedIn(circle: PackedCircle | undefined): number[] {
  return circle ? circle.split(',').filter(Boolean).map(Number) : [];
}
