import { foldName } from '../kernel/names.js';
import type { WorldContent } from '../kernel/world-content.js';
import { CURVE_TABLES, type CurvePoints, type CurveTable } from './curve-tables.js';

export type Curve = (x: number) => number;

/** `name` is `Table.Row`, and either part may hold dots. A curve that is gone gives no finite value. */
export function curveOf(content: WorldContent, name: string): Curve {
  return content.derive(findCurve, name);
}

function findCurve({ catalog }: WorldContent, name: string): Curve {
  for (let dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
    const table = catalog.find(CURVE_TABLES, name.slice(0, dot))?.definition as CurveTable | undefined;
    const row = foldName(name.slice(dot + 1));
    const [, points] =
      Object.entries(table?.rows ?? table?.file ?? {}).find(([each]) => foldName(each) === row) ?? [];
    if (table && points) return createCurve(points, table.interpolation);
  }
  return () => NaN;
}

export function createCurve(points: CurvePoints, interpolation: CurveTable['interpolation']): Curve {
  const sorted = Object.entries(points)
    .map(([key, y]) => ({ x: Number(key), y }))
    .sort((a, b) => a.x - b.x);
  // Like Unreal's automatic tangents: along the line between the two neighbours, and flat at the ends.
  const keys = sorted.map((key, index) => {
    const [before, after] = [sorted[index - 1], sorted[index + 1]];
    return { ...key, slope: before && after ? (after.y - before.y) / (after.x - before.x) : 0 };
  });

  return (x) => {
    let [low, high] = [0, keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((keys[middle]?.x ?? 0) <= x) low = middle + 1;
      else high = middle;
    }
    const [from, to] = [keys[low - 1], keys[low]];
    if (Number.isNaN(x)) return NaN;
    if (!from || !to || interpolation === 'Constant') return (from ?? to)?.y ?? NaN;
    const span = to.x - from.x;
    const t = (x - from.x) / span;
    if (interpolation === 'Linear') return from.y + (to.y - from.y) * t;
    return (
      from.y +
      (to.y - from.y) * t * t * (3 - 2 * t) +
      span * t * (1 - t) * (from.slope * (1 - t) - to.slope * t)
    );
  };
}
