import { Chains, FLOATS, Level, NONE, Slots } from './cells.js';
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
  readonly #chains = new Chains(this.#slots, (slot) => this.#test(slot));
  #levels: Level[] = [];
  #searches = 0;
  /** Of the last search. */
  #probe: Pick<Probe, 'length'> = { length: 0 };
  #visit: Visitor<Item> = () => undefined;
  #lookupsLeft = 0;
  #hasSolids = false;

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

  /** A number from the slot's memory. */
  peek(slot: number): number {
    return this.#slots.peek(slot);
  }

  /** For `advance`. A crowd's vectors lie all over the heap, where each is a wait for memory. */
  setVelocity(slot: number, { x, y, z }: Vector): void {
    const { velocities } = this.#slots;
    velocities[3 * slot] = x;
    velocities[3 * slot + 1] = y;
    velocities[3 * slot + 2] = z;
  }

  /** As `travel` does, with no garbage. */
  advance(slot: number, seconds: number): void {
    const { floats, velocities } = this.#slots;
    const at = slot * FLOATS;
    floats[at] = confine((floats[at] ?? 0) + (velocities[3 * slot] ?? 0) * seconds);
    floats[at + 1] = confine((floats[at + 1] ?? 0) + (velocities[3 * slot + 1] ?? 0) * seconds);
    floats[at + 2] = confine((floats[at + 2] ?? 0) + (velocities[3 * slot + 2] ?? 0) * seconds);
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
    return !this.#hasSolids || this.#isClearOfSolids(slot, velocity, seconds);
  }

  #isClearOfSolids(slot: number, velocity: Vector, seconds: number): boolean {
    const { floats, nexts } = this.#slots;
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
            for (; other !== NONE; other = nexts[other] ?? NONE) {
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
      this.#slots.seenIn.fill(0);
      this.#searches = 0;
    }
    this.#searches += 1;
    this.#path.aim(probe);
    this.#probe = probe;
    this.#visit = visit;
    for (const level of this.#levels) {
      const isWhole = probe.length === 0 ? this.#searchBox(level) : this.#searchPath(level, probe);
      this.#chains.drain();
      if (!isWhole) for (const slot of level.members) this.#test(slot);
    }
  }

  /** False if it gave up. */
  #searchBox(level: Level): boolean {
    const { x, y, z, halfX, halfY, halfZ } = this.#path;
    this.#lookupsLeft = level.members.size;
    return this.#lookInto(
      level,
      level.cellOf(x - halfX - level.reachX),
      level.cellOf(x + halfX + level.reachX),
      level.cellOf(y - halfY - level.reachY),
      level.cellOf(y + halfY + level.reachY),
      level.cellOf(Math.max(level.lowest, z - halfZ - level.reachZ)),
      level.cellOf(Math.min(level.highest, z + halfZ + level.reachZ)),
    );
  }

  /**
   * Goes through the layers of cells across the path's main axis, nearest first, and looks in each only where
   * the path crosses it. False if it gave up.
   */
  #searchPath(level: Level, probe: Probe): boolean {
    const path = this.#path;
    const { mainAxis: axis, mainStart, mainAlong } = path;
    const reachX = path.halfX + level.reachX;
    const reachY = path.halfY + level.reachY;
    const reachZ = path.halfZ + level.reachZ;
    const reach = axis === 'x' ? reachX : axis === 'y' ? reachY : reachZ;
    const stride = Math.sign(mainAlong);
    const pace = 1 / mainAlong;
    const spread = (level.cellSize / 2 + reach) * pace * stride;
    this.#lookupsLeft = level.members.size;
    for (let layer = level.cellOf(mainStart - stride * reach); ; layer += stride) {
      const middle = (layer * level.cellSize - mainStart) * pace;
      const from = Math.max(0, middle - spread);
      if (from > probe.length) return true;
      const span = (Math.min(probe.length, middle + spread) - from) / 2;
      const x = path.x + path.alongX * (from + span);
      const y = path.y + path.alongY * (from + span);
      const z = path.z + path.alongZ * (from + span);
      const halfX = reachX + Math.abs(path.alongX) * span;
      const halfY = reachY + Math.abs(path.alongY) * span;
      const halfZ = reachZ + Math.abs(path.alongZ) * span;
      const firstX = axis === 'x' ? layer : level.cellOf(x - halfX);
      const lastX = axis === 'x' ? layer : level.cellOf(x + halfX);
      const firstY = axis === 'y' ? layer : level.cellOf(y - halfY);
      const lastY = axis === 'y' ? layer : level.cellOf(y + halfY);
      const firstZ = axis === 'z' ? layer : level.cellOf(Math.max(level.lowest, z - halfZ));
      const lastZ = axis === 'z' ? layer : level.cellOf(Math.min(level.highest, z + halfZ));
      if (!this.#lookInto(level, firstX, lastX, firstY, lastY, firstZ, lastZ)) return false;
    }
  }

  #lookInto(
    level: Level,
    firstX: number,
    lastX: number,
    firstY: number,
    lastY: number,
    firstZ: number,
    lastZ: number,
  ): boolean {
    const lookups = Math.max(1, (lastX - firstX + 1) * (lastY - firstY + 1) * (lastZ - firstZ + 1));
    if (!(lookups <= this.#lookupsLeft)) return false;
    this.#lookupsLeft -= lookups;
    const { heads } = level;
    for (let cellZ = firstZ; cellZ <= lastZ; cellZ += 1) {
      for (let cellY = firstY; cellY <= lastY; cellY += 1) {
        const row = level.bucketOf(0, cellY, cellZ);
        for (let cellX = firstX; cellX <= lastX; cellX += 1)
          this.#chains.add(heads[(row + cellX) & (heads.length - 1)] ?? NONE);
      }
    }
    return true;
  }

  #test(slot: number): void {
    const { floats, seenIn } = this.#slots;
    if (!this.#path.meets(floats, slot * FLOATS, this.#probe.length)) return;
    if (seenIn[slot] === this.#searches) return;
    seenIn[slot] = this.#searches;
    this.#visit(this.#items[slot] as Item, slot);
  }

  #levelFor(size: number, isSolid: boolean): Level {
    let cellSize = SMALLEST_CELL;
    while (cellSize < size) cellSize *= GROWTH;
    const known = this.#levels.find((level) => level.cellSize === cellSize && level.isSolid === isSolid);
    if (known) return known;
    const level = new Level(cellSize, isSolid, this.#slots);
    this.#levels.push(level);
    this.#hasSolids ||= isSolid;
    return level;
  }
}
