import * as z from 'zod';
import { PLAYER_COMMANDS, PLAYER_QUERIES } from '../../engine/world/as-player.js';
import type { ProblemCode } from '../problems.js';
import { DEFAULT_PAGE_SIZE, limitSchema, pageQuerySchema } from '../queries.js';
import type { Role, Route } from '../route.js';
import { withPathExample } from './path-examples.js';

/** A route that is one command or query of a world, with its path parts and its body or query as the fields. */
export interface OperationRoute extends Route {
  readonly operation: string;
  readonly isQuery: boolean;
  /** Whether these fields only queue the work, so that the answer is 202. */
  readonly isDeferred?: (fields: Readonly<Record<string, unknown>>) => boolean;
}

/** Its schemas are put together at run time, so their types travel beside them, for the SDK. */
export interface TypedOperationRoute<Input, Reply> extends OperationRoute {
  readonly types?: { readonly input: Input; readonly reply: Reply };
}

export const WORLD_PATH = '/v1/worlds/{world}';
export const WORLD_ERRORS: readonly ProblemCode[] = ['world_stopped', 'not_ready'];

export const worldParamsSchema = z.object({
  world: z.string().meta({ description: "The world's id.", examples: ['match-1'] }),
});

interface Operation<Fields> {
  readonly type: string;
  readonly schema: Fields;
  readonly onlyForOperators?: true;
}

interface Options<Reply, Query> extends Pick<
  OperationRoute,
  'isDeferred' | 'summary' | 'description' | 'creates' | 'errors'
> {
  readonly reply?: Reply;
  readonly query?: Query;
  /** Of the body. */
  readonly example?: object;
  /** For a query that is a POST only because it needs a body. */
  readonly isQuery?: true;
}

/** `path` follows the world's own, as in `GET /actors/{actor}`. */
export function operationRoute<
  Fields extends z.ZodObject,
  Reply extends z.ZodType = z.ZodVoid,
  Query extends z.ZodObject = Fields,
>(
  line: `${Route['method']} ${string}`,
  operation: Operation<Fields>,
  { example, ...options }: Options<Reply, Query>,
): TypedOperationRoute<NoInfer<z.input<Fields> & z.input<Query>>, NoInfer<z.output<Reply>>> {
  const [method, path = ''] = line.split(' ') as [Route['method'], string?];
  const fields = Object.entries<z.ZodType>(operation.schema.shape);
  const isInPath = ([name]: [string, unknown]): boolean => path.includes(`{${name}}`);
  const parts = fields
    .filter(isInPath)
    .map(([name, field]) => [name, withPathExample(path, name, field)] as const);
  const rest = z.strictObject(Object.fromEntries(fields.filter((field) => !isInPath(field))));
  const isRead = options.isQuery ?? method === 'GET';
  const writer: Role = operation.onlyForOperators ? 'operator' : 'server';
  const paging = { ...pageQuerySchema.shape, limit: limitSchema.default(DEFAULT_PAGE_SIZE) };
  return {
    operation: operation.type,
    method,
    path: WORLD_PATH + path,
    role: isRead ? 'viewer' : writer,
    ...(!operation.onlyForOperators && { isRoutine: true }),
    ...((isRead ? PLAYER_QUERIES : PLAYER_COMMANDS).has(operation.type) && { admitsPlayers: true }),
    params: worldParamsSchema.extend(Object.fromEntries(parts)),
    ...(method === 'GET' && { query: 'page' in rest.shape ? rest.extend(paging) : rest }),
    ...(example && { body: rest.meta({ examples: [example] }) }),
    ...options,
    isQuery: isRead,
    ...(options.isDeferred && { waits: true }),
    description: [options.description, !isRead && `In a batch, this is the command \`${operation.type}\`.`]
      .filter(Boolean)
      .join(' '),
    errors: [...(options.errors ?? []), ...WORLD_ERRORS],
  };
}
