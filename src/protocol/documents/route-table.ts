import type { Route } from '../route.js';
import { ROUTE_GROUPS } from '../routes.js';
import type { OperationRoute } from '../worlds/operation-route.js';

/** All that the SDK must know of the routes at run time, as source text, so that it need not load their schemas. */
export function routeTableSource(): string {
  const routes = Object.values(ROUTE_GROUPS).flatMap((group) => Object.entries(group));
  return [
    '// Written by `npm run openapi` from src/protocol. Do not edit.',
    'export const ROUTE_TABLE = {',
    ...routes.map(([name, route]) => `  ${name}: ${JSON.stringify(entryOf(route))},`),
    '} as const;',
    '',
  ].join('\n');
}

function entryOf(route: Route & Partial<OperationRoute>): object {
  return {
    method: route.method,
    path: route.path,
    bodyExcept: route.body && Object.keys(route.query?.shape ?? {}),
    downloads: route.downloads,
    command: route.isQuery ? undefined : route.operation,
  };
}
