import { Injectable } from '@nestjs/common';
import type { BodyOf, ReplyOf } from '../../protocol/route.js';
import type { playerRoutes } from '../../protocol/worlds/players.js';
import { refusal } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { WorldDoor } from '../worlds/world-door.js';
import { Worlds } from '../worlds/worlds.js';
import { signToken } from './player-token.js';

type Routes = typeof playerRoutes;
type Token = ReplyOf<Routes['createPlayerToken']>;
type Joined = ReplyOf<Routes['addPlayer']>;

/** Makes tokens. Each follows a command, so the actor that it names is on disk before anyone holds it. */
@Injectable()
export class PlayerTokens {
  constructor(
    private readonly door: WorldDoor,
    private readonly worlds: Worlds,
  ) {}

  async create(world: string, actor: string, ttlSeconds: number, write: Write): Promise<Token> {
    const { serial, secret } = await this.#admit(world, { type: 'admitPlayer', actor }, write);
    return sign({ world, actor, serial }, ttlSeconds, secret);
  }

  async join(
    world: string,
    { ttlSeconds, ...fields }: BodyOf<Routes['addPlayer']>,
    write: Write,
  ): Promise<Joined> {
    const { playerState, pawn, serial, secret } = await this.#admit<Omit<Joined, keyof Token>>(
      world,
      { ...fields, type: 'addPlayer' },
      write,
    );
    return { playerState, pawn, ...sign({ world, actor: playerState, serial }, ttlSeconds, secret) };
  }

  async #admit<Ids>(
    world: string,
    command: object,
    write: Write,
  ): Promise<Ids & { serial: number; secret: string }> {
    const secretBefore = this.worlds.tokenSecretOf(world);
    const { json = '', isRepeat } = await this.door.commandOnce(world, command, write);
    const answer = JSON.parse(json) as Ids & { serial: number };
    if (isRepeat) {
      const { serial: _serial, ...ids } = answer;
      const detail = 'This request already made a token. If that was lost, make another for the same actor.';
      throw refusal('already_issued', detail, ids);
    }
    const secret = this.worlds.tokenSecretOf(world);
    if (secret === undefined || secret !== secretBefore)
      throw refusal('not_found', `The world "${world}" was deleted meanwhile.`);
    return { ...answer, secret };
  }
}

function sign(
  player: { world: string; actor: string; serial: number },
  ttlSeconds: number,
  secret: string,
): Token {
  const expiresAtMs = Date.now() + Math.ceil(ttlSeconds * 1000);
  return {
    token: signToken({ ...player, expiresAtMs }, secret),
    expiresAt: new Date(expiresAtMs).toISOString(),
  };
}
