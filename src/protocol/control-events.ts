import * as z from 'zod';
import { OBSERVER_EVENTS, type ObserverEvent } from '../engine/features/hooks.js';
import { downloadProgressSchema } from './bundles.js';
import { changeSchema } from './changes.js';
import {
  bundleSourceSchema,
  destinationStateSchema,
  failureSchema,
  featureStateSchema,
  pauserSchema,
  killSwitchSchema,
  scopeSchema,
} from './features.js';
import { AGENT_EVENTS } from './fleet.js';
import { storedPolicySchema } from './policy.js';
import { rescanSchema } from './project.js';
import { ROLLOUT_EVENTS } from './rollouts.js';
import { SCHEDULE_EVENTS } from './schedules.js';

const observedSchema = z.object({ feature: z.string(), url: z.string() });

const observerEvents = Object.fromEntries(
  OBSERVER_EVENTS.map((event) => [
    `observer.${event}`,
    observedSchema.describe(`Observers were told of a feature's ${event}.`),
  ]),
) as Record<`observer.${ObserverEvent}`, typeof observedSchema>;

/** The `data` of each event on the control stream. */
export const CONTROL_EVENTS = {
  'feature.state-changed': z
    .object({
      feature: z.string(),
      from: featureStateSchema,
      to: featureStateSchema,
      error: failureSchema.optional(),
    })
    .describe('A machine took a step.'),
  'feature.target-changed': z
    .object({
      feature: z.string(),
      from: destinationStateSchema,
      to: destinationStateSchema,
      scope: scopeSchema.unwrap().optional(),
      by: z.string().describe('`project` when a target that follows its descriptor moved with it.'),
      reason: z.string().nullable(),
    })
    .describe('A feature has a new target or scope.'),
  'feature.hook-failed': z
    .object({ feature: z.string(), error: failureSchema })
    .describe('An observer, or an action on the way down, threw or ran out of time. The machine went on.'),
  ...observerEvents,
  'observer.downloading': observedSchema
    .extend(downloadProgressSchema.shape)
    .describe("A bundle's download began, or went on."),
  'observer.pause-changed': observedSchema
    .extend({
      paused: z.boolean().describe('Whether a deactivation is waiting now.'),
      pausers: z.array(pauserSchema),
    })
    .describe("A feature's pausers changed, or began to hold it up."),
  'change.stored': changeSchema,
  'kill-switch.engaged': killSwitchSchema.extend({ feature: z.string() }).describe('A kill switch was set.'),
  'kill-switch.lifted': z
    .object({ feature: z.string(), by: z.string() })
    .describe('A kill switch was lifted.'),
  ...SCHEDULE_EVENTS,
  ...AGENT_EVENTS,
  ...ROLLOUT_EVENTS,
  'policy.changed': z
    .object({ policy: storedPolicySchema, by: z.string() })
    .describe('The policy was replaced.'),
  'bundle.added': z
    .object({ feature: z.string(), bundle: bundleSourceSchema, by: z.string() })
    .describe('A downloadable feature was listed.'),
  'bundle.removed': z
    .object({ feature: z.string(), by: z.string() })
    .describe('A downloadable feature was unlisted.'),
  'project.rescanned': rescanSchema,
} as const;

export type ControlEventType = keyof typeof CONTROL_EVENTS;

/** An event before it has its place in the stream. */
export type ControlEvent = {
  [Type in ControlEventType]: { readonly type: Type; readonly data: z.output<(typeof CONTROL_EVENTS)[Type]> };
}[ControlEventType];
