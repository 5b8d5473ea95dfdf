import type { Rotation, Vector } from './transform.js';

export const add = (a: Vector, b: Vector): Vector => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z });
export const subtract = (a: Vector, b: Vector): Vector => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const lengthOf = (v: Vector): number => Math.sqrt(dot(v, v));

export function distanceBetween(a: Vector, b: Vector): number {
  const x = a.x - b.x;
  const y = a.y - b.y;
  const z = a.z - b.z;
  return Math.sqrt(x * x + y * y + z * z);
}

/** Adding zero turns -0, which JSON cannot tell from 0, into 0. */
export const scale = (v: Vector, by: number): Vector => ({
  x: v.x * by + 0,
  y: v.y * by + 0,
  z: v.z * by + 0,
});

export const along = (from: Vector, direction: Vector, distance: number): Vector => ({
  x: from.x + direction.x * distance,
  y: from.y + direction.y * distance,
  z: from.z + direction.z * distance,
});

export const cross = (a: Vector, b: Vector): Vector => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});

/** Undefined for the zero vector. Dividing by the largest part first keeps a tiny vector from vanishing. */
export function normalise(v: Vector): Vector | undefined {
  const largest = Math.max(Math.abs(v.x), Math.abs(v.y), Math.abs(v.z));
  if (!(largest > 0)) return undefined;
  const sized = { x: v.x / largest, y: v.y / largest, z: v.z / largest };
  return scale(sized, 1 / lengthOf(sized));
}

/** Where a frame's own X, Y and Z point in the world. */
export type Axes = readonly [forward: Vector, right: Vector, up: Vector];

export const UPRIGHT: Axes = [
  { x: 1, y: 0, z: 0 },
  { x: 0, y: 1, z: 0 },
  { x: 0, y: 0, z: 1 },
];

// The remainder of a float is slow, and seldom needed.
const withinATurn = (degrees: number): number => (Math.abs(degrees) < 360 ? degrees : degrees % 360);

/** Exact at right angles, where a wall must not lean by a rounding error. */
export function sine(degrees: number): number {
  const turned = withinATurn(degrees);
  return Number.isInteger(turned) && turned % 90 === 0
    ? Math.round(Math.sin((turned * Math.PI) / 180)) + 0
    : Math.sin((turned * Math.PI) / 180);
}

export const cosine = (degrees: number): number => sine(withinATurn(degrees) + 90);

export function axesOf({ pitch, yaw, roll }: Rotation): Axes {
  if (pitch === 0 && yaw === 0 && roll === 0) return UPRIGHT;
  const sp = pitch === 0 ? 0 : sine(pitch);
  const cp = pitch === 0 ? 1 : cosine(pitch);
  const sy = sine(yaw);
  const cy = cosine(yaw);
  const sr = roll === 0 ? 0 : sine(roll);
  const cr = roll === 0 ? 1 : cosine(roll);
  return [
    { x: cp * cy, y: cp * sy, z: sp },
    { x: sr * sp * cy - cr * sy, y: sr * sp * sy + cr * cy, z: -sr * cp },
    { x: -(cr * sp * cy + sr * sy), y: cy * sr - cr * sp * sy, z: cr * cp },
  ];
}

/** The first of `axesOf`, for a third of its garbage. */
export function forwardOf({ pitch, yaw }: Rotation): Vector {
  const level = pitch === 0 ? 1 : cosine(pitch);
  return { x: level * cosine(yaw), y: level * sine(yaw), z: pitch === 0 ? 0 : sine(pitch) };
}

export function toWorld(axes: Axes, { x, y, z }: Vector): Vector {
  const { 0: f, 1: r, 2: u } = axes;
  return { x: f.x * x + r.x * y + u.x * z, y: f.y * x + r.y * y + u.y * z, z: f.z * x + r.z * y + u.z * z };
}

export function toLocal(axes: Axes, v: Vector): Vector {
  return axes === UPRIGHT ? v : { x: dot(axes[0], v), y: dot(axes[1], v), z: dot(axes[2], v) };
}

/** `inner` is a frame within `outer`. */
export function compose(outer: Axes, inner: Axes): Axes {
  return inner === UPRIGHT
    ? outer
    : [toWorld(outer, inner[0]), toWorld(outer, inner[1]), toWorld(outer, inner[2])];
}
