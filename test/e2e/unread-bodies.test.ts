import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { sharedServer } from '../support/server.js';
import { createWorld } from '../support/worlds.js';

const ORIGIN = 'https://game.example';
const LARGE = { 'content-length': '1000000' };
const server = sharedServer({ key: 'root-secret', args: ['--cors-origin', ORIGIN] });

/** Sends only the body's first byte, so a server that waited for the rest would never answer. */
async function answerToUnfinished(path: string, headers: Record<string, string>) {
  const sending = request(`${server.url}${path}`, {
    method: 'POST',
    headers: { origin: ORIGIN, ...headers },
  });
  sending.write('{');
  const [reply] = (await once(sending, 'response')) as [IncomingMessage];
  const problem = (await json(reply)) as object;
  sending.destroy();
  return { ...problem, allowed: reply.headers['access-control-allow-origin'] };
}

it.each<[string, string, Record<string, string>]>([
  ['no key', '/v1/worlds', LARGE],
  ['a wrong key', '/v1/worlds', { ...LARGE, authorization: 'Bearer wrong' }],
  ['no key and no length', '/v1/worlds', {}],
  ['no key and no route', '/nowhere', LARGE],
])('refuses a body with %s before it has come', async (_, path, headers) => {
  expect(await answerToUnfinished(path, headers)).toMatchObject({ code: 'unauthenticated', allowed: ORIGIN });
});

it("refuses a player's body by the length that it declares", async () => {
  const world = await createWorld(server, 'w');
  await world.spawn('me', 'Pawn');
  const { token } = (await world.post('/actors/me/player-tokens')).body;
  expect(
    await answerToUnfinished('/v1/worlds/w/commands', { ...LARGE, authorization: `Bearer ${token}` }),
  ).toMatchObject({ code: 'too_large', detail: expect.stringContaining('--max-player-body-bytes') });
});
