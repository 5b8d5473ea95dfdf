import type * as z from 'zod';
import { recordSchema } from '../kernel/records.js';
import type { Actor } from './actor.js';
import type { Actors } from './actors.js';

/** Points at one actor for good: once that is destroyed it finds nobody, not even a later actor with the same id. */
export const actorRefSchema = recordSchema;

export type ActorRef = z.output<typeof actorRefSchema>;

export function refTo({ id, serial }: Actor): ActorRef {
  return { id, serial };
}

export function follow(actors: Actors, ref: ActorRef | null | undefined): Actor | undefined {
  const actor = ref ? actors.get(ref.id) : undefined;
  return actor?.serial === ref?.serial ? actor : undefined;
}
