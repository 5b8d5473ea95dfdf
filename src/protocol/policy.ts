import { policySchema } from '../engine/features/policy.js';
import { settleQuerySchema } from './queries.js';
import { documented, type Route } from './route.js';

const example = { rules: [{ match: 'Winter*', allow: false, reason: 'not before December' }] };

export const storedPolicySchema = documented('Policy', policySchema, policySchema.parse(example));

export const policyRoutes = {
  getPolicy: {
    method: 'GET',
    path: '/v1/policy',
    summary: 'Read the policy',
    role: 'viewer',
    reply: storedPolicySchema,
    versioned: true,
  },
  putPolicy: {
    method: 'PUT',
    path: '/v1/policy',
    summary: 'Replace the policy',
    description:
      'What is left out takes its default. A denied feature, and all that need it, go down to Installed at once and keep their targets.',
    role: 'admin',
    query: settleQuerySchema,
    body: documented('PolicyRequest', policySchema, example),
    bodyIsRequired: true,
    reply: storedPolicySchema,
    waits: true,
    versioned: true,
  },
} as const satisfies Record<string, Route>;
