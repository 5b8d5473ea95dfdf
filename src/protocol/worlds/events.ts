import * as z from 'zod';
import { EXPERIENCE_STATES } from '../../engine/actions/set-experience.js';
import { failureSchema } from '../features.js';
import { ABILITY_EVENTS } from './ability-events.js';
import { targetingAnswerSchema } from './targeting.js';
import {
  actorFieldsSchema,
  cheatSchema,
  cueHandlerSchema,
  dataSchema,
  inputMappingSchema,
  originSchema,
  vectorSchema,
  widgetSchema,
} from './views.js';

const about = z.object({ actor: z.string() });
const component = about.extend({ name: z.string(), class: z.string() });
const implementer = about.extend({ feature: z.string() });
const feature = z.object({ feature: z.string() });

/** The `data` of each event on a world's stream. */
export const WORLD_EVENTS = {
  'actor.spawned': about.extend({ ...actorFieldsSchema.shape, collider: dataSchema.nullable() }),
  'actor.updated': about
    .extend({
      ...actorFieldsSchema.partial().shape,
      receiver: z.boolean().optional(),
      collider: dataSchema.nullable().optional(),
      component: z.string().optional(),
      properties: dataSchema.optional(),
    })
    .describe('Holds the fields that were set, or a `component` and the `properties` merged into it.'),
  'actor.blocked': about
    .extend({ by: z.string(), location: vectorSchema, slide: vectorSchema.optional() })
    .describe('It ran into something, and keeps its velocity. It stands still, or goes on at `slide`.'),
  'actor.unblocked': about
    .extend({ location: vectorSchema })
    .describe('Its way is clear, and it has moved on.'),
  'actor.destroyed': about.extend({ class: z.string() }),
  'component.added': component.extend({ properties: dataSchema }),
  'component.removed': component,
  'extension.event': about
    .extend({ handler: z.string(), name: z.string() })
    .describe('One call to one handler.'),
  'init-state.changed': implementer.extend({ state: z.string() }),
  'implementer.added': implementer.describe('A feature was registered from outside.'),
  'implementer.removed': implementer,
  'widget.added': about.extend(widgetSchema.shape),
  'widget.removed': about.extend(widgetSchema.shape),
  'input-mapping.added': about.extend(inputMappingSchema.shape),
  'input-mapping.removed': about.extend(inputMappingSchema.shape),
  'gameplay-cue.added': cueHandlerSchema,
  'gameplay-cue.removed': cueHandlerSchema,
  'cheat.added': cheatSchema,
  'cheat.removed': cheatSchema,
  'feature.applied': feature.describe('Its actions are all in place in this world.'),
  'feature.removed': feature,
  'feature.failed': feature
    .extend({ error: failureSchema })
    .describe('An action failed here, and the feature was undone.'),
  'action.undo-failed': originSchema
    .extend({ error: failureSchema })
    .describe("A project's `undo` threw. Teardown went on."),
  'experience.state-changed': z.object({
    experience: z.string().nullable(),
    state: z.enum(EXPERIENCE_STATES),
    error: failureSchema.optional(),
  }),
  ...ABILITY_EVENTS,
  'targeting.completed': about
    .extend({ handle: z.string(), ...targetingAnswerSchema.shape })
    .describe('`actor` is the source.'),
  'target.changed': about.extend({ target: z.string().nullable() }),
  'player.avatar-changed': about.extend({ avatar: z.string().nullable() }),
  'prediction.confirmed': about
    .extend({ predictionKey: z.union([z.string(), z.number()]) })
    .describe('Follows the last event of the activation that a player sent with this key.'),
  'world.limit-exceeded': z
    .object({ limit: z.int(), chain: z.array(z.string()) })
    .describe('A command or timer spent its work budget, and its remaining consequences were dropped.'),
} as const;
