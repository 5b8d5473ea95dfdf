import { Chains, FLOATS, INTEGERS, Level, NEXT, NONE, SEEN_IN, Slots } from './cells.js';
import { MARGIN, Path, type Probe } from './probe.js';
import { confine, type Vector } from './transform.js';

const SMALLEST_CELL = 512;
const GROWTH = 4;
const LAST_SEARCH = 2 ** 30;
const MOST_LOOKUPS_FOR_A_STEP = 27;

type Visitor<Item> = (item: Item, slot: number) => void;

/**
 * Hashed grids of growing cell sizes. An item goes in the one that fits it, so a huge wall takes one cell.
 * A search that would look into more cells than a grid has items goes through its items instead.
 */
export class Grid<Item> {
  readonly #slots = new Slots();
  readonly #items: (Item | undefined)[] = [];
  readonly #levelOf: (Level | undefined)[] = [];
  readonly #free: number[] = [];
  readonly #path = new Path();
  readonly #chains = new Chains(this.#slots);
  #levels: Level[] = [];
  #searches = 0;

  /** Returns the item's slot, which is its own until it is removed. Only a solid item is in another's way. */
  add(item: Item, center: Vector, half: Vector, isSolid = true): number {
    const slot = this.#free.pop() ?? this.#items.length;
    const level = this.#levelFor(2 * Math.max(half.x, half.y, half.z), isSolid);
    this.#slots.makeRoomFor(slot);
    this.#slots.floats.set([center.x, center.y, center.z, half.x, half.y, half.z], slot * FLOATS);
    this.#items[slot] = item;
    this.#levelOf[slot] = level;
    level.reachX = Math.max(level.reachX, half.x);
    level.reachY = Math.max(level.reachY, half.y);
    level.reachZ = Math.max(level.reachZ, half.z);
    level.add(slot);
    return slot;
  }

  centerOf(slot: number): Vector {
    const { floats } = this.#slots;
    const at = slot * FLOATS;
    return { x: floats[at] ?? 0, y: floats[at + 1] ?? 0, z: floats[at + 2] ?? 0 };
  }

  /** As `travel` does, with no garbage. */
  advance(slot: number, { x, y, z }: Vector, seconds: number): void {
    const { floats } = this.#slots;
    const at = slot * FLOATS;
    floats[at] = confine((floats[at] ?? 0) + x * seconds);
    floats[at + 1] = confine((floats[at + 1] ?? 0) + y * seconds);
    floats[at + 2] = confine((floats[at + 2] ?? 0) + z * seconds);
    this.#levelOf[slot]?.follow(slot);
  }

  move(slot: number, { x, y, z }: Vector): void {
    const { floats } = this.#slots;
    floats[slot * FLOATS] = x;
    floats[slot * FLOATS + 1] = y;
    floats[slot * FLOATS + 2] = z;
    this.#levelOf[slot]?.follow(slot);
  }

  remove(slot: number): void {
    const level = this.#levelOf[slot];
    if (!level) return;
    level.delete(slot);
    if (level.members.size === 0) this.#levels = this.#levels.filter((other) => other !== level);
    this.#items[slot] = this.#levelOf[slot] = undefined;
    this.#free.push(slot);
  }

  /** True only if no other solid item's bounds are near its way. It makes no garbage, as every mover asks on every tick. */
  isWayClear(slot: number, velocity: Vector, seconds: number): boolean {
    const { floats, integers } = this.#slots;
    const own = slot * FLOATS;
    const spanX = (velocity.x * seconds) / 2;
    const spanY = (velocity.y * seconds) / 2;
    const spanZ = (velocity.z * seconds) / 2;
    const x = (floats[own] ?? 0) + spanX;
    const y = (floats[own + 1] ?? 0) + spanY;
    const z = (floats[own + 2] ?? 0) + spanZ;
    const halfX = (floats[own + 3] ?? 0) + Math.abs(spanX) + MARGIN;
    const halfY = (floats[own + 4] ?? 0) + Math.abs(spanY) + MARGIN;
    const halfZ = (floats[own + 5] ?? 0) + Math.abs(spanZ) + MARGIN;
    for (const level of this.#levels) {
      if (!level.isSolid) continue;
      const firstX = level.cellOf(x - halfX - level.reachX);
      const lastX = level.cellOf(x + halfX + level.reachX);
      const firstY = level.cellOf(y - halfY - level.reachY);
      const lastY = level.cellOf(y + halfY + level.reachY);
      const firstZ = level.cellOf(Math.max(level.lowest, z - halfZ - level.reachZ));
      const lastZ = level.cellOf(Math.min(level.highest, z + halfZ + level.reachZ));
      if ((lastX - firstX + 1) * (lastY - firstY + 1) * (lastZ - firstZ + 1) > MOST_LOOKUPS_FOR_A_STEP)
        return false;
      for (let cellZ = firstZ; cellZ <= lastZ; cellZ += 1) {
        for (let cellY = firstY; cellY <= lastY; cellY += 1) {
          for (let cellX = firstX; cellX <= lastX; cellX += 1) {
            let other = level.heads[level.bucketOf(cellX, cellY, cellZ)] ?? NONE;
            for (; other !== NONE; other = integers[other * INTEGERS + NEXT] ?? NONE) {
              const at = other * FLOATS;
              if (
                other !== slot &&
                Math.abs(x - (floats[at] ?? 0)) <= halfX + (floats[at + 3] ?? 0) &&
                Math.abs(y - (floats[at + 1] ?? 0)) <= halfY + (floats[at + 4] ?? 0) &&
                Math.abs(z - (floats[at + 2] ?? 0)) <= halfZ + (floats[at + 5] ?? 0)
              )
                return false;
            }
          }
        }
      }
    }
    return true;
  }

  /** Visits, once each and in no set order, the items whose bounds the probe meets. Searches must not nest. */
  search(probe: Probe, visit: Visitor<Item>): void {
    if (this.#searches === LAST_SEARCH) {
      for (let slot = 0; slot < this.#items.length; slot += 1)
        this.#slots.integers[slot * INTEGERS + SEEN_IN] = 0;
      this.#searches = 0;
    }
    this.#searches += 1;
    this.#path.aim(probe);
    const test = (slot: number): void => this.#test(slot, probe, visit);
    for (const level of this.#levels) {
      const isWhole = this.#searchCells(level, probe, test);
      this.#chains.drain(test);
      if (!isWhole) level.members.forEach(test);
    }
  }

  /** A long probe goes a cell's length at a time, so that it does not search all of the box that it crosses. False if it gave up. */
  #searchCells(level: Level, probe: Probe, test: (slot: number) => void): boolean {
    const chains = this.#chains;
    const path = this.#path;
    let lookupsLeft = level.members.size;
    let from = 0;
    do {
      const span = Math.min(probe.length - from, level.cellSize) / 2;
      const x = path.x + path.alongX * (from + span);
      const y = path.y + path.alongY * (from + span);
      const z = path.z + path.alongZ * (from + span);
      const reachX = path.halfX + level.reachX + Math.abs(path.alongX) * span;
      const reachY = path.halfY + level.reachY + Math.abs(path.alongY) * span;
      const reachZ = path.halfZ + level.reachZ + Math.abs(path.alongZ) * span;
      const firstX = level.cellOf(x - reachX);
      const lastX = level.cellOf(x + reachX);
      const firstY = level.cellOf(y - reachY);
      const lastY = level.cellOf(y + reachY);
      const firstZ = level.cellOf(Math.max(level.lowest, z - reachZ));
      const lastZ = level.cellOf(Math.min(level.highest, z + reachZ));
      lookupsLeft -= Math.max(1, (lastX - firstX + 1) * (lastY - firstY + 1) * (lastZ - firstZ + 1));
      if (lookupsLeft < 0) return false;
      for (let cellZ = firstZ; cellZ <= lastZ; cellZ += 1) {
        for (let cellY = firstY; cellY <= lastY; cellY += 1) {
          for (let cellX = firstX; cellX <= lastX; cellX += 1) {
            if (chains.add(level.heads[level.bucketOf(cellX, cellY, cellZ)] ?? NONE)) chains.drain(test);
          }
        }
      }
      from += level.cellSize;
    } while (from < probe.length);
    return true;
  }

  #test(slot: number, probe: Probe, visit: Visitor<Item>): void {
    const { floats, integers } = this.#slots;
    if (!this.#path.meets(floats, slot * FLOATS, probe.length)) return;
    if (integers[slot * INTEGERS + SEEN_IN] === this.#searches) return;
    integers[slot * INTEGERS + SEEN_IN] = this.#searches;
    visit(this.#items[slot] as Item, slot);
  }

  #levelFor(size: number, isSolid: boolean): Level {
    let cellSize = SMALLEST_CELL;
    while (cellSize < size) cellSize *= GROWTH;
    const known = this.#levels.find((level) => level.cellSize === cellSize && level.isSolid === isSolid);
    if (known) return known;
    const level = new Level(cellSize, isSolid, this.#slots);
    this.#levels.push(level);
    return level;
  }
}
