import * as z from 'zod';
import { caselessEnum } from '../engine/kernel/schemas.js';
import { pageOf, pageQuerySchema } from './queries.js';
import { documented, exampleOf, ROLES, type Route } from './route.js';

const keySchema = documented(
  'Key',
  z.object({ id: z.string(), name: z.string(), role: z.enum(ROLES), createdAt: z.iso.datetime() }),
  { id: 'key-5f0c2a91d7e3b648', name: 'live-ops', role: 'operator', createdAt: '2026-11-20T09:30:00.000Z' },
);

const issuedKeySchema = documented(
  'IssuedKey',
  keySchema.extend({ key: z.string().describe('The secret. It is shown this once.') }),
  { ...exampleOf(keySchema), key: 'gp_example' },
);

export type Key = z.output<typeof keySchema>;
export type IssuedKey = z.output<typeof issuedKeySchema>;

export const keyRoutes = {
  getCaller: {
    method: 'GET',
    path: '/v1/caller',
    summary: 'Read the name and role of the key that is calling',
    role: 'viewer',
    reply: documented(
      'Caller',
      z.object({
        name: z.string(),
        role: z.enum(ROLES),
        isOpen: z.boolean().describe('The server has no keys, so every local caller is an admin.'),
      }),
      { name: 'live-ops', role: 'operator', isOpen: false },
    ),
  },
  createKey: {
    method: 'POST',
    path: '/v1/keys',
    summary: 'Make a key',
    description: 'Only a hash is stored. The first key turns authentication on, so make an admin key first.',
    role: 'admin',
    body: documented(
      'KeyRequest',
      z.strictObject({
        name: z.string().min(1).max(128).describe('Shown as `by` in the audit trail.'),
        role: caselessEnum(ROLES),
      }),
      { name: 'owner', role: 'admin' },
    ),
    reply: issuedKeySchema,
    creates: true,
    errors: ['already_issued'],
  },
  listKeys: {
    method: 'GET',
    path: '/v1/keys',
    summary: 'List keys, without their secrets',
    role: 'admin',
    query: pageQuerySchema,
    reply: pageOf(keySchema),
  },
  deleteKey: {
    method: 'DELETE',
    path: '/v1/keys/{id}',
    summary: 'Delete a key and close its connections',
    role: 'admin',
    params: z.object({ id: z.string().meta({ examples: [exampleOf(keySchema).id] }) }),
  },
} as const satisfies Record<string, Route>;
