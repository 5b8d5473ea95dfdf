import * as z from 'zod';
import { featureParamsSchema, featureSchema } from './features.js';
import { documented, type Route } from './route.js';

const LONGEST_URL = 8192;

// It becomes part of a folder's name.
const bundleNameSchema = z
  .string()
  .regex(
    /^\w[\w.-]{0,127}$/,
    'A name is 1 to 128 letters, digits or any of _ . - and does not start with . or -',
  );

const sourceRequestSchema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'Expected an http or https URL', abort: true })
    .max(LONGEST_URL)
    .refine((url) => {
      const { username, password } = new URL(url);
      return username + password === '';
    }, 'A URL may not hold a user or a password. Use a signed URL.')
    .describe("Of a zip file. Its origin must be among the policy's `bundleOrigins`."),
  sha256: z
    .string()
    .regex(/^[0-9a-fA-F]{64}$/, 'Expected the 64 hexadecimal digits that sha256sum prints')
    .toLowerCase(),
});

export const downloadProgressSchema = z.object({
  progress: z.number().describe('From 0 to 1, which it is once the hash has matched.'),
  receivedBytes: z.int(),
  totalBytes: z.int().nullable().describe('Null while it is not known.'),
});

export type DownloadProgress = z.output<typeof downloadProgressSchema>;

export const bundleRoutes = {
  addBundle: {
    method: 'POST',
    path: '/v1/features',
    summary: 'Add a downloadable feature',
    description: 'It is listed at StatusKnown, and downloaded when it is first raised.',
    role: 'admin',
    body: documented(
      'BundleRequest',
      z.strictObject({
        name: bundleNameSchema.describe('As its `.uplugin` file is named.'),
        bundle: sourceRequestSchema,
      }),
      {
        name: 'Spring',
        bundle: {
          url: 'https://cdn.example.com/Spring-1.zip',
          sha256: '9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
        },
      },
    ),
    reply: featureSchema,
    creates: true,
    errors: ['already_exists', 'policy_denied'],
  },
  removeBundle: {
    method: 'DELETE',
    path: '/v1/features/{name}',
    summary: 'Unlist a bundle and delete its files',
    description: 'It must be at rest below Installed, as it is after a release or a failed download.',
    role: 'admin',
    params: featureParamsSchema,
    versioned: true,
    errors: ['bundle_in_use', 'not_a_bundle'],
  },
} as const satisfies Record<string, Route>;
