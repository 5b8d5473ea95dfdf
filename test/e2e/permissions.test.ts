import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/engine/world/commands.js';
import { ROUTE_GROUPS } from '../../src/protocol/routes.js';
import { socketMessages } from '../../src/protocol/streams.js';
import { playerOf } from '../support/players.js';
import { sharedServer } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';

const ROLES = ['viewer', 'server', 'operator', 'admin'];
const from = (role: string) => ROLES.slice(ROLES.indexOf(role));

/**
 * Who may use what, written out so that it does not come from the routes' own descriptions. A line is a method or
 * several, then a path, in which `~` is a world and `@` an actor in it. `SOCKET` stands for a message.
 */
const PERMISSIONS: [allowed: string[], lines: string][] = [
  [['nobody', 'player', ...ROLES], `GET /healthz; GET /readyz`],
  [
    ['player', ...from('viewer')],
    `SOCKET subscribe; SOCKET unsubscribe; SOCKET time; GET /v1/events; GET /v1/definitions/{section}
    GET ~; GET ~/actors; GET ~/cues; GET ~/definitions
    GET @; GET @/ability-system; GET @/attributes/{attribute}; GET @/target; POST @/tag-queries
    GET @/abilities/{ability}/can-activate`,
  ],
  [
    ['player', ...from('server')],
    `SOCKET commands; POST ~/commands; POST @/move; POST @/input
    POST @/abilities/{ability}/activate; POST @/abilities/{ability}/cancel; POST @/abilities/{ability}/target-data`,
  ],
  [
    from('viewer'),
    `SOCKET follow; SOCKET unfollow; GET /metrics; GET /v1/caller; GET /v1/cluster; GET /v1/policy; GET /v1/tags
    GET /v1/features; GET /v1/features/{name}; GET /v1/features/{name}/rollout; GET /v1/changes; GET /v1/changes/{id}
    GET /v1/agents; GET /v1/agents/{id}; GET /v1/agents/{id}/desired
    GET /v1/rollouts; GET /v1/rollouts/{id}; GET /v1/schedules; GET /v1/schedules/{id}
    POST /ofrep/v1/evaluate/flags; POST /ofrep/v1/evaluate/flags/{key}
    GET /v1/worlds; GET ~/snapshot; GET ~/recording; GET ~/cheats; GET ~/init-states; GET @/init-states
    GET ~/component-requests; GET ~/component-requests/{id}; GET ~/extension-handlers
    GET ~/data-registries/{registry}; GET ~/data-registries/{registry}/{row}; GET ~/targeting-requests/{handle}`,
  ],
  [
    from('server'),
    `SOCKET report; PUT,DELETE /v1/agents/{id}; PUT,DELETE /v1/features/{name}/pausers/{tag}
    POST /v1/worlds; DELETE ~; POST ~/reload; POST ~/step; PUT ~/experience; POST ~/players; POST @/player-tokens
    POST ~/actors; PATCH,DELETE @; PATCH @/components/{component}; PUT,DELETE @/receiver; POST @/extension-events
    POST ~/component-requests; DELETE ~/component-requests/{id}; POST ~/extension-handlers; DELETE ~/extension-handlers/{id}
    POST ~/init-states; PUT,DELETE @/init-states/{feature}
    PUT @/attributes/{attribute}; PUT,DELETE @/tags/{tag}; POST @/gameplay-events
    POST @/effects; DELETE @/effects/{handle}; POST @/effect-removals; POST @/abilities; DELETE @/abilities/{ability}
    POST ~/targeting-requests; DELETE ~/targeting-requests/{handle}
    PUT,DELETE @/target-tracker; PUT,DELETE @/target-overrides/{tag}`,
  ],
  [
    from('operator'),
    `PUT /v1/features/{name}/target-state; PUT,DELETE /v1/features/{name}/kill-switch
    POST /v1/features/{name}/register; POST /v1/features/{name}/load; POST /v1/features/{name}/activate
    POST /v1/features/{name}/deactivate; POST /v1/features/{name}/unload; POST /v1/features/{name}/release
    POST /v1/features/{name}/uninstall; POST /v1/features/{name}/terminate; POST /v1/features/{name}/cancel
    POST /v1/changes; POST /v1/changes/{id}/revert; POST /v1/project/rescan; POST ~/cheats/{cheat}
    POST /v1/rollouts; POST /v1/rollouts/{id}/pause; POST /v1/rollouts/{id}/resume; POST /v1/rollouts/{id}/abort
    POST /v1/schedules; PATCH,DELETE /v1/schedules/{id}`,
  ],
  [
    from('admin'),
    `GET /v1/backup; GET,POST /v1/keys; DELETE /v1/keys/{id}; PUT /v1/policy; POST /v1/features; DELETE /v1/features/{name}`,
  ],
];

const PLAYER_COMMANDS = ['activateAbility', 'cancelAbility', 'moveActor', 'sendInput', 'sendTargetData'];

const stated = PERMISSIONS.flatMap(([allowed, lines]) =>
  lines.split(/[;\n]/).flatMap((line) => {
    const [methods, short] = line.trim().split(' ');
    const path = short.replace('@', '~/actors/{actor}').replace('~', '/v1/worlds/{world}');
    return methods.split(',').map((method) => ({ method, path, allowed }));
  }),
);

const server = sharedServer({
  files: gameFiles(),
  key: 'root-secret',
  args: ['--max-player-requests-per-second', '10000'],
});

async function playerIn(id: string) {
  const world = await createWorld(server, id);
  await world.spawn('x');
  return playerOf(server, world, 'x');
}

test('every route and socket message has one stated permission', () => {
  const routes = Object.values(ROUTE_GROUPS).flatMap((group) => Object.values(group));
  const messages = Object.keys(socketMessages).map((path) => ({ method: 'SOCKET', path }));
  const names = (list) => list.map(({ method, path }) => `${method} ${path}`).sort();

  expect(names([...routes, ...messages])).toEqual(names(stated));
});

test('each is open to those stated, and to nobody else', async () => {
  const keys = new Map([
    ['nobody', undefined],
    ['player', (await playerIn('x')).token],
  ]);
  for (const role of ROLES) keys.set(role, (await server.post('/v1/keys', { name: role, role })).body.key);
  const [seen, expected] = [[], []];
  for (const [who, key] of keys) {
    const client = server.as(key);
    const socket = await client.connect().catch(({ data }) => ({ ask: () => ({ error: data }) }));
    // Each call is malformed, so that one which is let in changes nothing.
    for (const { method, path, allowed } of stated) {
      const { status } =
        method === 'SOCKET'
          ? (await socket.ask(path, 'malformed')).error
          : await client.request(method, `${path.replace(/{\w+}/g, 'x')}?malformed`);
      seen.push(`${who} ${method} ${path}: ${[401, 403].includes(status) ? status : 'let in'}`);
      expected.push(`${who} ${method} ${path}: ${allowed.includes(who) ? 'let in' : key ? 403 : 401}`);
    }
  }

  expect(seen).toEqual(expected);
});

test('a player may send only the stated commands, in a batch and on a socket', async () => {
  const { client, world } = await playerIn('commands');
  const commands = COMMANDS.all.map(({ type }) => ({ type, actor: 'x' }));
  const socket = await client.connect();

  for (const { results } of [
    (await world.batch(commands)).body,
    await socket.ask('commands', { world: world.id, commands }),
  ]) {
    const letIn = commands.filter((_, index) => results[index].error?.status !== 403);
    expect(letIn.map(({ type }) => type).sort()).toEqual(PLAYER_COMMANDS);
  }
});

test('a player is kept out of another world on every route that it may use', async () => {
  const [{ client }] = [await playerIn('home'), await playerIn('away')];
  const routes = stated.filter(({ path, allowed }) => path.includes('{world}') && allowed.includes('player'));
  const socket = await client.connect();
  const statuses = await Promise.all([
    ...routes.map(({ method, path }) =>
      client.request(method, path.replace('{world}', 'away').replace(/{\w+}/g, 'x')),
    ),
    ...['control', 'worlds/away'].map((stream) => client.get(`/v1/events?stream=${stream}`)),
    ...Object.entries({
      subscribe: { stream: 'worlds/away' },
      time: { world: 'away' },
      commands: { world: 'away', commands: [] },
    }).map(async ([name, payload]) => (await socket.ask(name, payload)).error),
  ]);

  expect(new Set(statuses.map(({ status }) => status))).toEqual(new Set([403]));
});
