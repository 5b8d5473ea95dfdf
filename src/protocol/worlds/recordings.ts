import { RECORDING_FORMAT, RECORDING_VERSION, recordingSchema } from '../../engine/recording/recording.js';
import { documented, type Route } from '../route.js';
import { WORLD_PATH, worldParamsSchema } from './operation-route.js';

export const recordingRoutes = {
  getRecording: {
    method: 'GET',
    path: `${WORLD_PATH}/recording`,
    summary: "Read a world's recording, for `gameplane replay`",
    description: 'Of a world made with `record`. It is kept until a day after the world ends.',
    role: 'viewer',
    params: worldParamsSchema,
    reply: documented('Recording', recordingSchema, {
      format: RECORDING_FORMAT,
      version: RECORDING_VERSION,
      world: 'match-1',
      startedAt: '2026-12-01T18:00:00.000Z',
      endedAt: null,
      truncated: false,
      steps: [
        {
          kind: 'command',
          command: { type: 'destroyActor', actor: 'hero-1' },
          sender: false,
          timeUs: 2_000_000,
          outcome: {
            events: [{ type: 'actor.destroyed', time: 2, data: { actor: 'hero-1', class: 'Hero' } }],
            result: { ok: true },
          },
        },
      ],
    }),
  },
} as const satisfies Record<string, Route>;
