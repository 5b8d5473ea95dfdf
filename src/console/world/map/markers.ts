import type { Mirror, MirroredActor } from '../../../client/index.js';
import type { Point } from '../../scene/draw-looks.js';
import { Looks, type Look } from '../../scene/looks.js';
import { gapTo, headingOf, outlineOf, type Outline, type Solid } from './outline.js';

/** An actor on the map, with what a frame needs of it worked out beforehand. */
export interface Marker {
  readonly actor: MirroredActor;
  readonly looks: readonly Look[];
  /** Round its own centre: its collider's, or else its first look's, or else a point. */
  readonly outline: Outline;
  /** How far that reaches along each axis. */
  readonly across: number;
  readonly down: number;
  readonly isMoving: boolean;
  readonly team: number | null;
  readonly colour: string | undefined;
  x: number;
  y: number;
}

const NOWHERE = { x: 0, y: 0, z: 0 };
const NO_TURN = { pitch: 0, yaw: 0, roll: 0 };
const PICK_SLACK_PX = 6;
/** Past this it is scenery, such as a floor, and what stands on it is picked first. */
export const SCENERY_PX = 60;

/** A marker for each of a mirror's actors. Only those that an event names are made again. */
export class Markers {
  readonly byId = new Map<string, Marker>();
  readonly #looks = new Looks();
  readonly #outdated = new Set<string>();
  #placedAt = Number.NaN;

  constructor(private readonly mirror: Mirror) {
    this.reset();
  }

  reset(): void {
    this.byId.clear();
    this.#outdated.clear();
    for (const id of this.mirror.actors.keys()) this.#outdated.add(id);
  }

  /** A hidden tab draws no frames, so this keeps nothing of an actor that is gone. */
  outdate(id: string): void {
    if (this.mirror.actors.has(id)) return void this.#outdated.add(id);
    this.#outdated.delete(id);
    this.byId.delete(id);
  }

  /** Brings them all to a world time. */
  update(time: number): void {
    for (const id of this.#outdated) {
      const actor = this.mirror.actors.get(id);
      if (actor && actor !== this.byId.get(id)?.actor) this.byId.set(id, this.#markerOf(actor, time));
    }
    this.#outdated.clear();
    if (time === this.#placedAt) return;
    this.#placedAt = time;
    for (const marker of this.byId.values()) {
      if (!marker.isMoving) continue;
      const { x, y } = this.mirror.locationOf(marker.actor, time);
      marker.x = x;
      marker.y = y;
    }
  }

  /** Of those under a world point: the smallest body, or else a bare point, or else the smallest scenery. */
  at(point: Point, scale: number): Marker | undefined {
    const slack = PICK_SLACK_PX / scale;
    let [best, bestRank]: [Marker | undefined, number] = [undefined, Infinity];
    for (const marker of this.byId.values()) {
      const offset = { x: point.x - marker.x, y: point.y - marker.y };
      if (Math.abs(offset.x) > marker.across + slack || Math.abs(offset.y) > marker.down + slack) continue;
      const gap = gapTo(marker.outline, offset);
      const rank = (thicknessOf(marker) * scale || SCENERY_PX) + gap * scale;
      if (gap <= slack && rank <= bestRank) [best, bestRank] = [marker, rank];
    }
    return best;
  }

  #markerOf(actor: MirroredActor, time: number): Marker {
    const looks = this.#looks.of(actor);
    const outline = outlineOf(solidOf(actor, looks[0]));
    const reach = (axis: 'x' | 'y'): number =>
      outline.radius + Math.max(...outline.corners.map((corner) => Math.abs(corner[axis])));
    const { x, y } = this.mirror.locationOf(actor, time);
    return {
      actor,
      looks,
      outline,
      across: reach('x'),
      down: reach('y'),
      isMoving: !actor.blocked && (actor.velocity.x !== 0 || actor.velocity.y !== 0),
      team: actor.team,
      colour: looks[0]?.color,
      x,
      y,
    };
  }
}

function thicknessOf({ across, down }: Marker): number {
  return Math.min(across, down);
}

/** Scenery can be taken only by its middle, or there would be nowhere left to pan from. */
export function canGrab(marker: Marker, point: Point, scale: number): boolean {
  const fromMiddle = Math.hypot(point.x - marker.x, point.y - marker.y);
  return thicknessOf(marker) * scale < SCENERY_PX || fromMiddle * scale < 2 * PICK_SLACK_PX;
}

function solidOf({ collider, rotation }: MirroredActor, look: Look | undefined): Solid {
  // Only a box turns with its actor.
  const frame = { center: NOWHERE, ...headingOf(collider?.shape === 'Box' ? rotation : NO_TURN) };
  if (collider) return { shape: 'Sphere', ...collider, ...frame };
  const [x, y] = [(look?.width ?? 0) / 2, (look?.height ?? 0) / 2];
  return {
    shape: look?.shape === 'Box' ? 'Box' : 'Sphere',
    radius: x,
    halfExtents: { x, y, z: 0 },
    ...frame,
  };
}
