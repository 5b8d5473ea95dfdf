import * as z from 'zod';
import type { Holds } from './header.js';
import type { Failure, Result } from './result.js';

/** Names something that should exist. Its form is not checked, since a malformed id is just one that is not found. */
export const lookupSchema = z.string().max(512);

/** What a long command asks of its host before it goes on. */
export type Interlude =
  | { readonly need: 'breath' }
  /** The world's holds become exactly these. The host answers once the `awaited` features have got there, or why not. */
  | { readonly need: 'holds'; readonly holds: Holds; readonly awaited: readonly string[] };

export type Task<Value = unknown> = Generator<Interlude, Result<Value>, Failure | undefined>;

/** The one way into a world. A refused command changes nothing. `Layers` is the part of the world that it needs. */
export interface Command<Layers = never, Schema extends z.ZodObject = z.ZodObject> {
  readonly type: string;
  /** Of its fields, without `type`. */
  readonly schema: Schema;
  readonly onlyForOperators?: true;
  /** It returns a task, so it cannot be run from inside another command. */
  readonly isLong?: true;
  /** Takes the whole command. For its commonest form it gives what the schema would, and for any other nothing. */
  shortcut?(given: Readonly<Record<string, unknown>>): z.output<Schema> | undefined;
  run(layers: Layers, input: z.output<Schema>): Result<unknown> | Task;
}

/** A command that only reads. */
export interface Query<Layers = never, Schema extends z.ZodObject = z.ZodObject> {
  readonly type: string;
  readonly schema: Schema;
  run(layers: Layers, input: z.output<Schema>): Result<unknown>;
}

export function defineCommand<Layers, Schema extends z.ZodObject>(
  command: Command<Layers, Schema>,
): Command<Layers, Schema> {
  return command;
}

export function defineQuery<Layers, Schema extends z.ZodObject>(
  query: Query<Layers, Schema>,
): Query<Layers, Schema> {
  return query;
}

export function isTask<Value>(outcome: Result<Value> | Task<Value>): outcome is Task<Value> {
  return !('ok' in outcome);
}
