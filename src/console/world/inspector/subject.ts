import type { Mirror } from '../../../client/index.js';
import { useLive, type Live, type LiveQuery } from '../../live/use-live.js';
import { useMirrorChange } from '../use-mirror.js';

/** The actor that is being inspected. */
export interface Subject {
  readonly mirror: Mirror;
  readonly id: string;
}

const POLL_MS = 1000;

/** Reads what a mirror does not keep, and again when the actor or its player state changes, or time passes. */
export function useSubjectRead<Data>(
  { mirror, id }: Subject,
  key: string,
  read: LiveQuery<Data>['read'],
): Live<Data> {
  const live = useLive<Data | undefined>({
    key: `${mirror.id} ${id} ${key}`,
    // One that has just been destroyed is about to leave the page.
    read: async (client, options) => (mirror.actors.has(id) ? read(client, options) : undefined),
    pollMs: mirror.world.clock === 'Realtime' ? POLL_MS : undefined,
  });
  useMirrorChange(
    mirror,
    {
      matters: ({ data }) =>
        !('actor' in data) || data.actor === id || data.actor === mirror.actors.get(id)?.playerState,
      followsTime: true,
    },
    live.refresh,
  );
  return { ...live, data: live.data };
}
