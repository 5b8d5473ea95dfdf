import { expect, test } from 'vitest';
import { exampleOf, successStatus, type Route } from '../../src/protocol/route.js';
import { ROUTE_GROUPS } from '../../src/protocol/routes.js';
import { startServer } from '../support/server.js';

const PATH_PARTS: Readonly<Record<string, string>> = {
  world: 'match-1',
  actor: 'hero-1',
  component: 'SnowTrail',
  feature: 'Inventory',
  registry: 'Loot',
  row: 'Chest',
  cheat: 'BuildSnowman',
};

function pathOf({ path }: Route): string {
  const id = path.includes('component-requests') ? 'trail' : 'hud';
  return path.replace(/{(\w+)}/g, (_, part: string) => PATH_PARTS[part] ?? id);
}

test("the world routes' examples work on the sample game in winter, in order, with the deletes last", async () => {
  const routes = Object.values(ROUTE_GROUPS)
    .flatMap((group) => Object.values(group))
    .filter(({ path }) => path.startsWith('/v1/worlds'));
  const deletes = routes.filter(({ method }) => method === 'DELETE');
  const server = await startServer();
  await server.request('POST', '/v1/features/Winter/activate');

  expect(routes).not.toEqual([]);
  for (const route of [...routes.filter((each) => !deletes.includes(each)), ...deletes.toReversed()]) {
    const reply = await server.request(route.method, pathOf(route), route.body && exampleOf(route.body));
    const context = `${route.method} ${route.path} answered ${reply.text}`;
    expect(reply.status, context).toBe(successStatus(route));
    expect(reply.text, context).not.toContain('"ok":false');
  }
});
