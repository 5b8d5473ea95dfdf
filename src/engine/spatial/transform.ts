import * as z from 'zod';

/** In centimetres. */
export const WORLD_EXTENT = 1e9;

const OUT_OF_RANGE = 'Coordinates must be within ±1e9 cm, the highest --max-coordinate.';
const coordinateSchema = z
  .number()
  .min(-WORLD_EXTENT, OUT_OF_RANGE)
  .max(WORLD_EXTENT, OUT_OF_RANGE)
  .default(0);
const angleSchema = z.number().min(-1e9).max(1e9).default(0);

/** X is forward, Y right and Z up. A missing part is 0. */
export const vectorSchema = z.strictObject({ x: coordinateSchema, y: coordinateSchema, z: coordinateSchema });

/** In degrees. */
export const rotationSchema = z.strictObject({ pitch: angleSchema, yaw: angleSchema, roll: angleSchema });

/** Never changed in place, so records and events can share one. */
export type Vector = Readonly<z.output<typeof vectorSchema>>;
export type Rotation = Readonly<z.output<typeof rotationSchema>>;

export const ZERO_VECTOR: Vector = Object.freeze({ x: 0, y: 0, z: 0 });
export const ZERO_ROTATION: Rotation = Object.freeze({ pitch: 0, yaw: 0, roll: 0 });

export function isZero({ x, y, z }: Vector): boolean {
  return x === 0 && y === 0 && z === 0;
}

/** `from + direction × scale`, stopped at the edge of the world. */
export function travel(from: Vector, direction: Vector, scale: number): Vector {
  return {
    x: confine(from.x + direction.x * scale),
    y: confine(from.y + direction.y * scale),
    z: confine(from.z + direction.z * scale),
  };
}

/** The nearest place inside the world. */
export function confined({ x, y, z }: Vector): Vector {
  return { x: confine(x), y: confine(y), z: confine(z) };
}

export function confine(coordinate: number): number {
  return Math.max(-WORLD_EXTENT, Math.min(WORLD_EXTENT, coordinate));
}
