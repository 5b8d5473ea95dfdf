import { expect, test } from 'vitest';
import { exampleOf, successStatus, type Route } from '../../src/protocol/route.js';
import { ROUTE_GROUPS } from '../../src/protocol/routes.js';
import { startServer, type TestServer } from '../support/server.js';

/** A handle is the one that an earlier example was given. */
function pathOf({ path, params }: Route, handles: ReadonlyMap<string, string>): string {
  const handle = handles.get(path.replace('/{handle}', ''));
  return path.replace(/{(\w+)}/g, (_, part: string) =>
    part === 'handle' ? handle : exampleOf(params.shape[part]),
  );
}

/** The sample's heroes use the ability system of a player state. */
async function givePlayerState(server: TestServer): Promise<void> {
  const commands = [
    { type: 'spawnActor', id: 'player-1', class: 'ArenaPlayer' },
    { type: 'updateActor', actor: 'hero-1', playerState: 'player-1' },
  ];
  await server.post('/v1/worlds/match-1/commands', { commands });
}

test("the world routes' examples work on the sample game in winter, in order, with the deletes last", async () => {
  const routes = Object.values(ROUTE_GROUPS)
    .flatMap((group) => Object.values(group))
    .filter(({ path }) => path.startsWith('/v1/worlds'));
  const deletes = routes.filter(({ method }) => method === 'DELETE');
  const server = await startServer();
  await server.request('POST', '/v1/features/Winter/activate');

  /** By the path of the route that gave each. */
  const handles = new Map<string, string>();

  expect(routes).not.toEqual([]);
  for (const route of [...routes.filter((each) => !deletes.includes(each)), ...deletes.toReversed()]) {
    const reply = await server.request(
      route.method,
      pathOf(route, handles),
      route.body && exampleOf(route.body),
    );
    const context = `${route.method} ${route.path} answered ${reply.text}`;
    expect(reply.status, context).toBe(successStatus(route));
    expect(reply.text, context).not.toContain('"ok":false');
    if (reply.body?.handle) handles.set(route.path, reply.body.handle);
    if (route.method === 'POST' && route.path.endsWith('/actors')) await givePlayerState(server);
  }
});
