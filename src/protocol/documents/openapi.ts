import type * as z from 'zod';
import { PROBLEMS, problemSchema, toProblem, type ProblemCode } from '../problems.js';
import { exampleOf, successStatus, type Route } from '../route.js';
import { ROUTE_GROUPS } from '../routes.js';
import { SchemaCollector, type JsonObject } from './schema-collector.js';

const DESCRIPTION = [
  'A control plane for modular live games. Change a target, then follow each step on the control stream.',
  'The socket is described in [asyncapi.json](/asyncapi.json).',
].join(' ');

const SHARED_PARAMETERS = {
  IdempotencyKey: header(
    'Idempotency-Key',
    'A repeat within 24 hours does nothing and gets the first answer.',
  ),
  IfMatch: header('If-Match', 'Write only if the `ETag` is still this one.'),
};

export function openApiDocument(version: string): JsonObject {
  const schemas = new SchemaCollector();
  const paths: Record<string, JsonObject> = {};
  const problems: JsonObject = {};
  for (const [tag, routes] of Object.entries(ROUTE_GROUPS)) {
    for (const [operationId, route] of Object.entries(routes)) {
      const responses = {
        ...successResponses(route, schemas),
        ...problemResponses(route, schemas, problems),
        ...otherResponses(route, schemas),
      };
      const operation = { operationId, tags: [tag], ...describeRequest(route, schemas), responses };
      paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation };
    }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'gameplane', version, description: DESCRIPTION },
    tags: Object.keys(ROUTE_GROUPS).map((name) => ({ name })),
    security: [{ bearer: [] }, { apiKey: [] }],
    paths,
    components: {
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer' },
        apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
      },
      parameters: SHARED_PARAMETERS,
      examples: problems,
      schemas: schemas.components,
    },
  };
}

function describeRequest(route: Route, schemas: SchemaCollector): JsonObject {
  const isWrite = route.method !== 'GET';
  const access =
    route.role === 'anyone'
      ? 'Needs no key.'
      : `Needs the role \`${route.role}\` or higher${route.admitsPlayers ? ', or a player token' : ''}.`;
  return {
    summary: route.summary,
    description: [route.description, access].filter(Boolean).join('\n\n'),
    ...(route.role === 'anyone' && { security: [] }),
    parameters: [
      ...parameters('path', route.params, schemas),
      ...parameters('query', route.query, schemas),
      ...(isWrite ? [{ $ref: '#/components/parameters/IdempotencyKey' }] : []),
      ...(isWrite && route.versioned ? [{ $ref: '#/components/parameters/IfMatch' }] : []),
    ],
    ...(route.body && {
      requestBody: {
        required: route.bodyIsRequired ?? !route.body.safeParse({}).success,
        content: {
          'application/json': {
            schema: schemas.request(route.documentedBody ?? route.body),
            example: exampleOf(route.body),
          },
        },
      },
    }),
  };
}

function parameters(
  place: 'path' | 'query',
  fields: z.ZodObject | undefined,
  schemas: SchemaCollector,
): JsonObject[] {
  return Object.entries<z.ZodType>(fields?.shape ?? {}).map(([name, field]) => {
    const { description, ...schema } = schemas.request(field);
    const required = place === 'path' || !field.safeParse(undefined).success;
    return {
      name,
      in: place,
      required,
      description,
      schema,
      ...(schema.type === 'array' && { explode: false }),
    };
  });
}

function header(name: string, description: string): JsonObject {
  return { name, in: 'header', required: false, description, schema: { type: 'string' } };
}

function successResponses(route: Route, schemas: SchemaCollector): JsonObject {
  const status = successStatus(route);
  if (status === 204) return { 204: { description: 'Done' } };
  const content: JsonObject = {};
  if (route.reply)
    content['application/json'] = { schema: schemas.reply(route.reply), example: exampleOf(route.reply) };
  for (const [type, example] of Object.entries(route.alsoAnswers ?? {}))
    content[type] = { schema: { type: 'string' }, example };
  if (route.downloads) content[route.downloads] = { schema: { type: 'string', format: 'binary' } };
  const headers = route.versioned && {
    ETag: { description: 'Moves only when someone edits it.', schema: { type: 'string' } },
  };
  return {
    [status]: { description: route.creates ? 'Created' : 'Done', headers, content },
    ...(route.rehearses && { 200: { description: 'What a dry run would move', content } }),
    ...(route.waits && { 202: { description: 'Stored, and still moving', headers, content } }),
  };
}

function otherResponses({ otherReplies = {} }: Route, schemas: SchemaCollector): JsonObject {
  return Object.fromEntries(
    Object.entries(otherReplies).map(([status, { description, schema }]) => {
      const content = schema && {
        'application/json': { schema: schemas.reply(schema), example: exampleOf(schema) },
      };
      return [status, { description, content }];
    }),
  );
}

function problemResponses(route: Route, schemas: SchemaCollector, examples: JsonObject): JsonObject {
  const codesByStatus = new Map<number, ProblemCode[]>();
  for (const code of problemCodesOf(route)) {
    const { status, title } = PROBLEMS[code];
    codesByStatus.set(status, [...(codesByStatus.get(status) ?? []), code]);
    examples[code] = { value: toProblem({ code, detail: `${title}.` }) };
  }
  const describe = (codes: ProblemCode[]): JsonObject => ({
    description: codes.map((code) => `\`${code}\`: ${PROBLEMS[code].title}.`).join(' '),
    content: {
      'application/problem+json': {
        schema: schemas.reply(problemSchema),
        examples: Object.fromEntries(codes.map((code) => [code, { $ref: `#/components/examples/${code}` }])),
      },
    },
  });
  return Object.fromEntries(Array.from(codesByStatus, ([status, codes]) => [status, describe(codes)]));
}

function problemCodesOf(route: Route): Set<ProblemCode> {
  const isWrite = route.method !== 'GET';
  const codes: ProblemCode[] = ['forbidden'];
  if (route.role !== 'anyone')
    codes.push('invalid_request', 'unauthenticated', 'rate_limited', 'storage_unavailable');
  if (/^\/(v1|ofrep)\//.test(route.path)) codes.push('not_ready');
  if (mayBeForwarded(route)) codes.push('owner_unreachable');
  if (route.params) codes.push('not_found');
  if (isWrite) codes.push('too_large', 'idempotency_conflict');
  if (isWrite && route.versioned) codes.push('precondition_failed');
  return new Set([...codes, ...(route.errors ?? [])]);
}

/** In a cluster, to a world's owner. All that a player sends goes there. A list of worlds is gathered instead. */
function mayBeForwarded({ method, path, admitsPlayers }: Route): boolean {
  return admitsPlayers === true || path.includes('{world}') || (method === 'POST' && path === '/v1/worlds');
}
