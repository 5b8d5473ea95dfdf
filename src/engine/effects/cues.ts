import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import type { Vector } from '../spatial/transform.js';

export const CUE_EVENTS = ['Executed', 'OnActive', 'WhileActive', 'Removed'] as const;

export interface CueDetails {
  readonly source: Actor | undefined;
  readonly magnitude?: number | undefined;
  /** For a removal: whether another effect keeps the cue going. */
  readonly isStillRunning?: (tag: string) => boolean;
  readonly place:
    { readonly location?: Vector | undefined; readonly normal?: Vector | undefined } | null | undefined;
}

export function emitCues(
  actors: Actors,
  owner: Actor,
  tags: readonly string[],
  event: (typeof CUE_EVENTS)[number],
  details: CueDetails,
): void {
  const { source, magnitude, place, isStillRunning } = details;
  for (const tag of tags)
    actors.emit('cue', owner, {
      tag,
      event,
      source: source?.id,
      magnitude,
      location: place?.location,
      normal: place?.normal,
      ...(isStillRunning?.(tag) && { stillRunning: true }),
    });
}
