import * as z from 'zod';
import { featureParamsSchema, featureSchema } from './features.js';
import { LONGEST_SETTLE_WAIT_SECONDS, settleQuerySchema, waitSchema } from './queries.js';
import { documented, type Route } from './route.js';

const path = '/v1/features/{name}/kill-switch';

export const killSwitchRoutes = {
  putKillSwitch: {
    method: 'PUT',
    path,
    summary: 'Switch a feature off everywhere, now',
    description:
      'It and all that need it are denied, past the policy, holders, pausers, schedules and rollouts, until the switch is lifted. Targets are kept.',
    role: 'operator',
    params: featureParamsSchema,
    query: z.strictObject({
      wait: waitSchema(1, LONGEST_SETTLE_WAIT_SECONDS).describe(
        "Seconds to wait for this server's machines. Agents and worlds have been told by any answer.",
      ),
    }),
    body: documented(
      'KillSwitchRequest',
      z.strictObject({
        reason: z.string().min(1).max(1000).describe('Shown to whoever is refused.'),
        unload: z.boolean().default(false).describe('Tell agents Installed, not Loaded.'),
      }),
      { reason: 'Snowballs crash the servers' },
    ),
    reply: featureSchema,
    waits: true,
    versioned: true,
  },
  deleteKillSwitch: {
    method: 'DELETE',
    path,
    summary: 'Lift a kill switch',
    description: 'The feature climbs back to its target.',
    role: 'operator',
    params: featureParamsSchema,
    query: settleQuerySchema,
    versioned: true,
  },
} as const satisfies Record<string, Route>;
