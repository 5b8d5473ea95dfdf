import type { Mirror, MirroredActor } from '../../client/index.js';
import type { Point } from '../scene/draw-looks.js';

/** In this time, a correction shrinks to about a third. */
const EASE_SECONDS = 0.07;
/** A longer jump, in centimetres, is no correction: the actor was put somewhere else. */
const LONGEST_EASED = 250;

export interface Pose extends Point {
  readonly actor: MirroredActor;
  readonly yaw: number;
}

interface Track extends Pose {
  /** From where the mirror has it to where it is drawn. */
  readonly error: Point;
}

/** News of a turn or a stop comes late, when the actor has been drawn past it. This eases it back. */
export class Motion {
  #tracks = new Map<string, Track>();
  #time = 0;

  constructor(private readonly mirror: Pick<Mirror, 'locationOf'>) {}

  posesAt(actors: readonly MirroredActor[], time: number): Pose[] {
    const kept = Math.exp(-Math.max(0, time - this.#time) / EASE_SECONDS);
    const tracks = actors.map((actor) => this.#follow(actor, time, kept));
    this.#tracks = new Map(tracks.map((track) => [track.actor.id, track]));
    this.#time = time;
    return tracks;
  }

  #follow(actor: MirroredActor, time: number, kept: number): Track {
    const last = this.#tracks.get(actor.id);
    const { x, y } = this.#placeOf(actor, time);
    const { yaw } = actor.rotation;
    const exact = { actor, x, y, yaw, error: { x: 0, y: 0 } };
    if (!last) return exact;
    const expected = this.#placeOf(last.actor, time);
    const error = { x: (expected.x + last.error.x - x) * kept, y: (expected.y + last.error.y - y) * kept };
    if (Math.hypot(error.x, error.y) > LONGEST_EASED * kept) return exact;
    const turn = ((((last.yaw - yaw) % 360) + 540) % 360) - 180;
    return { actor, x: x + error.x, y: y + error.y, yaw: yaw + turn * kept, error };
  }

  #placeOf(actor: MirroredActor, time: number): Point {
    return this.mirror.locationOf(actor, Math.min(time, actor.endsAt ?? time));
  }
}
