import type * as z from 'zod';
import type { ProblemCode } from './problems.js';

/** Each role may do all that the roles before it may. */
export const ROLES = ['viewer', 'server', 'operator', 'admin'] as const;

export type Role = (typeof ROLES)[number];

/** One HTTP operation. Validation, access control and the OpenAPI document are all read from it. */
export interface Route {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With parameters in braces, as in OpenAPI. */
  readonly path: string;
  readonly summary: string;
  readonly description?: string;
  /** The least role that may call it. */
  readonly role: Role | 'anyone';
  /** Whether a player token may call it too, for its own world. */
  readonly admitsPlayers?: true;
  readonly params?: z.ZodObject;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  /** Shown in place of `body`, whose parts are checked later, one by one. */
  readonly documentedBody?: z.ZodType;
  /** An empty body otherwise counts as `{}`, which here would wipe what is stored. */
  readonly bodyIsRequired?: true;
  /** Without one, the answer is 204. */
  readonly reply?: z.ZodType;
  readonly creates?: true;
  /** Creates, but answers 200 to a dry run. */
  readonly rehearses?: true;
  /** Answers 202 when its `wait` runs out first. */
  readonly waits?: true;
  /** Carries an `ETag` and, if it is a write, honours `If-Match`. */
  readonly versioned?: true;
  /** Examples of the other media types that `Accept` can ask for. */
  readonly alsoAnswers?: Readonly<Record<string, string>>;
  /** The media type of the file that it answers with, in place of a reply. */
  readonly downloads?: string;
  /** Answers that are neither its reply nor a problem, by status. */
  readonly otherReplies?: Readonly<Record<number, { description: string; schema?: z.ZodType }>>;
  /** Sent so often that it is logged as a read is. */
  readonly isRoutine?: true;
  /** A whole fleet may send it at once, so it stands aside for an operator's write. */
  readonly givesWay?: true;
  /** Those that its method, role and inputs do not already imply. */
  readonly errors?: readonly ProblemCode[];
}

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : Record<string, never>;

export type ParamsOf<R extends Route> = Parsed<R['params']>;
export type QueryOf<R extends Route> = Parsed<R['query']>;
export type BodyOf<R extends Route> = Parsed<R['body']>;
export type ReplyOf<R extends Route> = R['reply'] extends z.ZodType ? z.output<R['reply']> : void;

export function successStatus(route: Route): number {
  if (route.creates) return 201;
  return route.reply || route.alsoAnswers || route.downloads ? 200 : 204;
}

/** Gives a schema the name and the example under which the API's documents show it. */
export function documented<Schema extends z.ZodType>(
  id: string,
  schema: Schema,
  example: z.input<Schema>,
): Schema {
  return schema.meta({ id, examples: [example] });
}

export function exampleOf<Schema extends z.ZodType>(schema: Schema): z.input<Schema> {
  const examples = schema.meta()?.examples as z.input<Schema>[] | undefined;
  if (examples?.[0] === undefined) throw new Error('The schema has no example');
  return examples[0];
}
