import type { Client } from './client.js';
import { TestWorld } from './worlds.js';

export interface TestPlayer {
  readonly token: string;
  readonly client: Client;
  /** As the player reaches it. */
  readonly world: TestWorld;
}

export function playerWith(server: Client, world: TestWorld, token: string): TestPlayer {
  const client = server.as(token);
  return { token, client, world: new TestWorld(client, world.id) };
}

export async function playerOf(
  server: Client,
  world: TestWorld,
  actor: string,
  body?: object,
): Promise<TestPlayer> {
  const reply = await world.post(`/actors/${actor}/player-tokens`, body);
  if (reply.status !== 201) throw new Error(`A token for ${actor} was refused: ${reply.text}`);
  return playerWith(server, world, reply.body.token);
}
