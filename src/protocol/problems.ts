import * as z from 'zod';
import type { Refusal } from '../engine/kernel/result.js';

/** Every code that a refusal can have, with its HTTP status. A released code is kept for good. */
export const PROBLEMS = {
  invalid_request: { status: 400, title: 'The request is malformed' },
  unauthenticated: { status: 401, title: 'A valid key is needed' },
  forbidden: { status: 403, title: 'The caller may not do this' },
  not_found: { status: 404, title: 'The path names nothing' },
  activation_refused: { status: 409, title: 'The ability cannot be activated' },
  already_exists: { status: 409, title: 'That id is taken' },
  already_issued: { status: 409, title: 'The secret was shown once and cannot be shown again' },
  bundle_in_use: { status: 409, title: 'The bundle is installed or on its way' },
  changed_since: { status: 409, title: 'A later change touched the same targets' },
  effect_refused: { status: 409, title: 'The effect was refused' },
  feature_inactive: { status: 409, title: 'Its feature is not active in this world' },
  feature_in_use: { status: 409, title: "Another feature's target needs this one" },
  init_state_backwards: { status: 409, title: 'An init state cannot go back' },
  no_ability_system: { status: 409, title: 'The actor has no ability system' },
  no_experience: { status: 409, title: 'The world has no experience' },
  not_a_bundle: { status: 409, title: 'The feature is part of the project' },
  not_manual: { status: 409, title: 'The world runs in real time' },
  not_waiting: { status: 409, title: 'The ability is not waiting for that' },
  policy_denied: { status: 409, title: 'The policy denies this' },
  rollout_ended: { status: 409, title: 'The rollout is over' },
  rollout_in_progress: { status: 409, title: "A rollout has the feature's target" },
  superseded: { status: 409, title: 'A newer request turned the machine away' },
  world_stopped: { status: 409, title: 'The world has stopped' },
  cursor_expired: { status: 410, title: 'The cursor is not in the history that is kept' },
  precondition_failed: { status: 412, title: 'It was edited since that ETag' },
  too_large: { status: 413, title: 'A size limit was passed' },
  experience_failed: { status: 422, title: 'The experience did not load' },
  idempotency_conflict: { status: 422, title: 'The idempotency key was used for another request' },
  invalid_component_request: { status: 422, title: 'The component cannot go on that class' },
  invalid_project: { status: 422, title: "The project's files cannot be read" },
  step_limit: { status: 422, title: 'The step was cut short' },
  transition_failed: { status: 422, title: 'The feature failed on its way' },
  unknown_reference: { status: 422, title: 'The body names something that does not exist' },
  rate_limited: { status: 429, title: 'Too many requests' },
  internal_error: { status: 500, title: 'The server has a bug' },
  not_ready: { status: 503, title: 'The server or the world is starting or stopping' },
  owner_unreachable: { status: 503, title: 'The process that has the world did not answer' },
  storage_unavailable: { status: 503, title: 'The database cannot be written' },
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

export const problemSchema = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable; the field to branch on.'),
    detail: z.string().describe('The cause and the cure, for people.'),
    errors: z
      .array(z.object({ path: z.string(), message: z.string() }))
      .optional()
      .describe('With `invalid_request`: each wrong field.'),
  })
  .meta({
    id: 'Problem',
    description: 'An RFC 9457 problem. Some codes add fields, such as `holders`, `state` and `error`.',
  });

export type Problem = z.output<typeof problemSchema>;

export function toProblem(refusal: Refusal): Problem {
  const { status, title } =
    PROBLEMS[Object.hasOwn(PROBLEMS, refusal.code) ? (refusal.code as ProblemCode) : 'internal_error'];
  return { type: `urn:gameplane:problem:${refusal.code}`, title, status, ...refusal };
}
