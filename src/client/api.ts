import type { Page } from '../protocol/queries.js';
import type { RouteEntry } from './encode-request.js';
import { call, type Answer, type CallOptions } from './http.js';
import { ROUTE_TABLE } from './route-table.js';
import type { Input, Item, ListName, Reply, RouteName } from './route-types.js';
import { settingsOf, type ClientOptions } from './settings.js';

type Arguments<Given> = object extends Given
  ? [input?: Given, options?: CallOptions]
  : [input: Given, options?: CallOptions];

type Planned = { plan: unknown };

/** A dry run answers with a plan, and a real one never does. */
interface PlanningMethod<Given, Answered> {
  (input: Given & { dryRun: true }, options?: CallOptions): Promise<Extract<Answered, Planned>>;
  (input: Given & { dryRun?: false }, options?: CallOptions): Promise<Exclude<Answered, Planned>>;
  (input: Given, options?: CallOptions): Promise<Answered>;
}

type Method<Given, Answered> = [Extract<Answered, Planned>] extends [never]
  ? (...args: Arguments<Given>) => Promise<Answered>
  : PlanningMethod<Given, Answered>;

/** A method for each route, named by its operation id. */
export type RouteMethods = { readonly [Name in RouteName]: Method<Input<Name>, Reply<Name>> };

export interface Api extends RouteMethods {
  readonly url: string;
  /** Calls a route, and gives the status, the ETag and the headers too. */
  request<Name extends RouteName>(name: Name, ...args: Arguments<Input<Name>>): Promise<Answer<Reply<Name>>>;
  /** Every item of a list, fetching each page when it is needed. */
  each<Name extends ListName>(name: Name, ...args: Arguments<Input<Name>>): AsyncGenerator<Item<Name>, void>;
  /** Every item of a list, from all its pages. */
  all<Name extends ListName>(name: Name, ...args: Arguments<Input<Name>>): Promise<Item<Name>[]>;
}

/** The HTTP half of a client. It holds no connection, so it needs no closing. */
export function createApi(clientOptions: ClientOptions): Api {
  const settings = settingsOf(clientOptions);
  const routes = new Map<string, RouteEntry>(Object.entries(ROUTE_TABLE));

  async function request(
    name: string,
    input: object = {},
    options: CallOptions = {},
  ): Promise<Answer<unknown>> {
    const route = routes.get(name);
    if (!route) throw new TypeError(`There is no route "${name}". Its name is its operation id in /docs.`);
    return call(settings, route, input, options);
  }

  async function* each(name: string, input?: object, options?: CallOptions): AsyncGenerator<unknown, void> {
    for (let asked = input; ;) {
      const { items, next } = (await request(name, asked, options)).data as Page<unknown>;
      yield* items;
      if (!next) return;
      asked = { ...input, page: next };
    }
  }

  async function all(name: string, input?: object, options?: CallOptions): Promise<unknown[]> {
    const items = [];
    for await (const item of each(name, input, options)) items.push(item);
    return items;
  }

  const methods = Array.from(routes.keys(), (name) => [
    name,
    async (input?: object, options?: CallOptions) => (await request(name, input, options)).data,
  ]);
  return { ...Object.fromEntries(methods), url: settings.url, request, each, all } as Api;
}

/** A client of which only `Used` is called, so that a new route asks nothing more of a wrapper or a stand-in. */
export type Using<Whole, Used extends keyof Whole> = Pick<Whole, Used> & Partial<Omit<Whole, Used>>;
