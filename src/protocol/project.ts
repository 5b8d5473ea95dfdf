import * as z from 'zod';
import { pageOf, pageQuerySchema, settleQuerySchema } from './queries.js';
import { documented, exampleOf, type Route } from './route.js';

const tagSchema = documented(
  'Tag',
  z.object({
    name: z.string(),
    comment: z.string(),
    explicit: z.boolean().describe('False for an implied parent or a default init state.'),
    sources: z.array(z.string()).readonly().describe('The files that declare it.'),
  }),
  {
    name: 'Status.Frozen',
    comment: 'Cannot move',
    explicit: true,
    sources: ['Config/DefaultGameplayTags.ini'],
  },
);

const definitionSchema = documented(
  'Definition',
  z.object({
    name: z.string(),
    owner: z.string().nullable().describe('The feature that defines it, or null for base content.'),
    file: z.string(),
    definition: z.unknown(),
  }),
  {
    name: 'Status.Frozen',
    owner: 'Winter',
    file: 'Plugins/GameFeatures/Winter/Content/Winter.gameplay.yaml',
    definition: {},
  },
);

export const rescanSchema = documented(
  'Rescan',
  z.object({
    added: z.array(z.string()),
    removed: z.array(z.string()),
    reloaded: z.array(z.string()).describe('Taken down to Installed and brought back.'),
  }),
  { added: ['Spring'], removed: [], reloaded: [] },
);

export type Rescan = z.output<typeof rescanSchema>;

export const projectRoutes = {
  rescanProject: {
    method: 'POST',
    path: '/v1/project/rescan',
    summary: 'List added plugins and unlist removed ones',
    description:
      'Descriptors, settings and ini tags are read again. A stored target outlives a missing plugin.',
    role: 'operator',
    query: settleQuerySchema,
    reply: rescanSchema,
    waits: true,
    errors: ['invalid_project', 'owner_unreachable'],
  },
  listTags: {
    method: 'GET',
    path: '/v1/tags',
    summary: 'List gameplay tags and redirects',
    role: 'viewer',
    query: pageQuerySchema,
    reply: documented(
      'TagList',
      pageOf(tagSchema).extend({ redirects: z.array(z.object({ from: z.string(), to: z.string() })) }),
      { items: [exampleOf(tagSchema)], redirects: [{ from: 'Status.Iced', to: 'Status.Frozen' }] },
    ),
  },
  listDefinitions: {
    method: 'GET',
    path: '/v1/definitions/{section}',
    summary: "List a section's definitions, with their owners",
    description:
      "Base content's, and those of the features that are registered. A player gets those that can be used in its world.",
    role: 'viewer',
    admitsPlayers: true,
    params: z.object({ section: z.string().meta({ examples: ['actions'] }) }),
    query: pageQuerySchema,
    reply: pageOf(definitionSchema),
  },
} as const satisfies Record<string, Route>;
