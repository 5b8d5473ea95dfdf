import { refuseInvalid } from '../kernel/issues.js';
import type { WorldLimits } from '../kernel/kernel.js';
import type { Refused } from '../kernel/result.js';
import { WORLD_EXTENT, type Vector } from '../spatial/transform.js';

/** The fields in which commands name a place. */
interface Places {
  readonly location?: Vector;
  readonly sourceLocation?: Vector;
  readonly context?: { readonly location?: Vector };
}

const AXES = ['x', 'y', 'z'] as const;

/** For a parsed command from outside the world. Its schema has already held it to `WORLD_EXTENT`. */
export function refuseFarPlace(
  input: object,
  { maxCoordinate = WORLD_EXTENT }: WorldLimits,
): Refused | undefined {
  if (maxCoordinate >= WORLD_EXTENT) return undefined;
  const { location, sourceLocation, context }: Places = input;
  const places = [
    [['location'], location],
    [['sourceLocation'], sourceLocation],
    [['context', 'location'], context?.location],
  ] as const;
  const message = `Coordinates must be within ±${maxCoordinate} cm (--max-coordinate).`;
  const issues = places.flatMap(([path, place]) =>
    AXES.filter((axis) => place && Math.abs(place[axis]) > maxCoordinate).map((axis) => ({
      path: [...path, axis],
      message,
    })),
  );
  return issues.length > 0 ? refuseInvalid(issues) : undefined;
}
