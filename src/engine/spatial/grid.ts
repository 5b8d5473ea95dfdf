import type { Vector } from './transform.js';

const SMALLEST_CELL = 512;
const GROWTH = 4;
// Looking into an empty cell costs about as much as testing this many items' bounds.
const ITEMS_PER_LOOKUP = 3;

/** An item's place in the grid. Its owner sets the bounds through `Grid.place`. */
export class Slot<Item> {
  x = 0;
  y = 0;
  z = 0;
  halfX = 0;
  halfY = 0;
  halfZ = 0;
  level: Level<Item> | undefined;
  key = 0;
  /** The last search that saw it, since a search may come to it twice. */
  seenIn = 0;

  constructor(readonly item: Item) {}
}

/** The items of one range of sizes, each in the cell that holds its centre. */
class Level<Item> {
  readonly cells = new Map<number, Slot<Item>[]>();
  readonly slots = new Set<Slot<Item>>();
  // The most that any item here has reached from its centre, and the heights between which centres have been.
  reachX = 0;
  reachY = 0;
  reachZ = 0;
  lowest = Infinity;
  highest = -Infinity;

  constructor(readonly cellSize: number) {}

  cellOf(coordinate: number): number {
    return Math.floor(coordinate / this.cellSize + 0.5);
  }
}

// Cells that share a key share a list, which costs a few needless bounds tests and nothing else.
function keyOf(x: number, y: number, z: number): number {
  return (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & 0x3fffffff;
}

/** A box that moves along a unit vector. One that stands still has a length of 0. */
export interface Probe {
  readonly center: Vector;
  readonly half: Vector;
  readonly direction: Vector;
  /** A visitor may shorten it, once nothing further away can matter. */
  length: number;
}

/**
 * Hashed grids of growing cell sizes. An item goes in the one that fits it, so a huge wall takes one cell.
 * A search that would look into more cells than a grid has items goes through its items instead.
 */
export class Grid<Item> {
  readonly #levels = new Map<number, Level<Item>>();
  #searches = 0;

  place(slot: Slot<Item>, center: Vector, half: Vector): void {
    const size = 2 * Math.max(half.x, half.y, half.z);
    let cellSize = SMALLEST_CELL;
    while (cellSize < size) cellSize *= GROWTH;
    const level =
      slot.level?.cellSize === cellSize
        ? slot.level
        : (this.#levels.get(cellSize) ?? new Level<Item>(cellSize));
    const key = keyOf(level.cellOf(center.x), level.cellOf(center.y), level.cellOf(center.z));
    if (level !== slot.level) {
      this.remove(slot);
      this.#levels.set(cellSize, level);
      level.slots.add(slot);
    } else if (key !== slot.key) leaveCell(level, slot);
    if (level !== slot.level || key !== slot.key) {
      const cell = level.cells.get(key);
      if (cell) cell.push(slot);
      else level.cells.set(key, [slot]);
    }
    slot.level = level;
    slot.key = key;
    slot.x = center.x;
    slot.y = center.y;
    slot.z = center.z;
    level.reachX = Math.max(level.reachX, (slot.halfX = half.x));
    level.reachY = Math.max(level.reachY, (slot.halfY = half.y));
    level.reachZ = Math.max(level.reachZ, (slot.halfZ = half.z));
    level.lowest = Math.min(level.lowest, center.z);
    level.highest = Math.max(level.highest, center.z);
  }

  remove(slot: Slot<Item>): void {
    const { level } = slot;
    if (!level) return;
    leaveCell(level, slot);
    level.slots.delete(slot);
    if (level.slots.size === 0) this.#levels.delete(level.cellSize);
    slot.level = undefined;
  }

  /** Visits, once each and in no set order, the items whose bounds the probe meets. Searches must not nest. */
  search(probe: Probe, visit: (item: Item) => void): void {
    const search = (this.#searches += 1);
    const test = (slot: Slot<Item>): void => {
      if (slot.seenIn === search) return;
      slot.seenIn = search;
      if (meets(probe, slot)) visit(slot.item);
    };
    for (const level of this.#levels.values()) {
      let lookupsLeft = level.slots.size / ITEMS_PER_LOOKUP;
      // A long probe goes a cell's length at a time, so that it does not search all of the box that it crosses.
      let from = 0;
      do {
        lookupsLeft = searchStretch(
          level,
          probe,
          from,
          Math.min(probe.length, from + level.cellSize),
          lookupsLeft - 1,
          test,
        );
        from += level.cellSize;
      } while (lookupsLeft >= 0 && from < probe.length);
      if (lookupsLeft < 0) level.slots.forEach(test);
    }
  }
}

function leaveCell<Item>({ cells }: Level<Item>, slot: Slot<Item>): void {
  const cell = cells.get(slot.key) ?? [];
  const index = cell.lastIndexOf(slot);
  const last = cell.pop();
  if (last && last !== slot) cell[index] = last;
  if (cell.length === 0) cells.delete(slot.key);
}

const MARGIN = 1e-3;

/** Returns the lookups that are left. If there were too few, it made none and the answer is negative. */
function searchStretch<Item>(
  level: Level<Item>,
  probe: Probe,
  from: number,
  to: number,
  lookups: number,
  test: (slot: Slot<Item>) => void,
): number {
  const { center, half, direction } = probe;
  const middle = (from + to) / 2;
  const span = (to - from) / 2;
  const x = center.x + direction.x * middle;
  const y = center.y + direction.y * middle;
  const z = center.z + direction.z * middle;
  const reachX = half.x + level.reachX + Math.abs(direction.x) * span + MARGIN;
  const reachY = half.y + level.reachY + Math.abs(direction.y) * span + MARGIN;
  const reachZ = half.z + level.reachZ + Math.abs(direction.z) * span + MARGIN;
  const firstX = level.cellOf(x - reachX);
  const lastX = level.cellOf(x + reachX);
  const firstY = level.cellOf(y - reachY);
  const lastY = level.cellOf(y + reachY);
  const firstZ = level.cellOf(Math.max(level.lowest, z - reachZ));
  const lastZ = level.cellOf(Math.min(level.highest, z + reachZ));
  if (firstZ > lastZ) return lookups;
  const left = lookups - (lastX - firstX + 1) * (lastY - firstY + 1) * (lastZ - firstZ + 1);
  if (left < 0) return left;
  for (let cellX = firstX; cellX <= lastX; cellX += 1) {
    for (let cellY = firstY; cellY <= lastY; cellY += 1) {
      for (let cellZ = firstZ; cellZ <= lastZ; cellZ += 1)
        level.cells.get(keyOf(cellX, cellY, cellZ))?.forEach(test);
    }
  }
  return left;
}

/** The probe's path against the item's bounds, grown by the probe's own. */
function meets<Item>({ center, half, direction, length }: Probe, slot: Slot<Item>): boolean {
  const span = length / 2;
  const x = center.x + direction.x * span - slot.x;
  const reachX = half.x + slot.halfX + MARGIN;
  if (Math.abs(x) > reachX + Math.abs(direction.x) * span) return false;
  const y = center.y + direction.y * span - slot.y;
  const reachY = half.y + slot.halfY + MARGIN;
  if (Math.abs(y) > reachY + Math.abs(direction.y) * span) return false;
  const z = center.z + direction.z * span - slot.z;
  if (Math.abs(z) > half.z + slot.halfZ + MARGIN + Math.abs(direction.z) * span) return false;
  // Seen from above, a slanted path misses most of what its own bounds hold.
  return (
    Math.abs(x * direction.y - y * direction.x) <=
    reachX * Math.abs(direction.y) + reachY * Math.abs(direction.x)
  );
}
