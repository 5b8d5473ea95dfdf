import type * as z from 'zod';
import type { Problem } from '../protocol/problems.js';
import type { RouteName, RouteNamed } from '../protocol/routes.js';
import type { TypedOperationRoute } from '../protocol/worlds/operation-route.js';
import type { ROUTE_TABLE } from './route-table.js';

export type { RouteName };

/** Zod types an object with no fields as one that forbids all, which would spoil an intersection. */
type Fields<Given> = Given extends Record<string, never> ? unknown : Given;

type Part<R, Key extends string> = R extends Record<Key, infer Schema> ? Fields<z.input<Schema>> : unknown;

type Flat<Given> = { [Key in keyof Given]: Given[Key] } & {};

type RouteInput<R> = 'types' extends keyof R
  ? R extends TypedOperationRoute<infer Given, unknown>
    ? { world: string } & Fields<Given>
    : never
  : Part<R, 'params'> & Part<R, 'query'> & Part<R, 'body'>;

type RouteReply<R> = 'types' extends keyof R
  ? R extends TypedOperationRoute<unknown, infer Answer>
    ? Answer
    : never
  : R extends { reply: infer Schema }
    ? z.output<Schema>
    : R extends { alsoAnswers: object }
      ? string
      : R extends { downloads: string }
        ? Uint8Array
        : void;

/** A route's path parts, query and body, as one object. */
export type Input<Name extends RouteName> = Name extends 'runCommands'
  ? { world: string; commands: readonly WorldCommand[] }
  : Flat<RouteInput<RouteNamed<Name>>>;

export type Reply<Name extends RouteName> = RouteReply<RouteNamed<Name>>;

/** The routes that answer a page at a time. */
export type ListName = {
  [Name in RouteName]: 'next' extends keyof Reply<Name> ? Name : never;
}[RouteName];

export type Item<Name extends ListName> =
  Reply<Name> extends { items: readonly (infer Each)[] } ? Each : never;

type Table = typeof ROUTE_TABLE;

/** One command of a batch. Its fields are those of its route. */
export type WorldCommand = {
  [Name in RouteName & keyof Table]: Table[Name] extends { command: infer Type }
    ? Flat<{ type: Type } & Omit<RouteInput<RouteNamed<Name>>, 'world'>>
    : never;
}[RouteName & keyof Table];

export type CommandResult = { ok: true; value?: unknown } | { ok: false; error: Problem };
