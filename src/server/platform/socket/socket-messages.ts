import { Injectable } from '@nestjs/common';
import type * as z from 'zod';
import { didYouMean } from '../../../engine/kernel/names.js';
import { toProblem } from '../../../protocol/problems.js';
import { socketMessages, type SocketMessage } from '../../../protocol/streams.js';
import { Access } from '../auth/access.js';
import { Config } from '../config.js';
import { refusal } from '../errors.js';
import { checkDepth } from '../json-depth.js';
import { Log } from '../log.js';
import { parseInput } from '../parse-input.js';
import { Peers } from '../peers.js';
import { Transit, type Release } from '../transit.js';
import { cutOff, queuedBytes, type Connection } from './connection.js';

export interface Received {
  readonly connection: Connection;
  readonly payload: unknown;
  /** A function, unless the client asked for no acknowledgement. */
  readonly acknowledge: unknown;
}

/** The handler calls `accept` itself, so that what it sends next follows the acknowledgement. */
type Handler<Message extends SocketMessage> = (
  payload: z.output<Message['payload']>,
  accept: (reply: z.output<Message['reply']>) => void,
) => void | Promise<void>;

/** Admits, parses and acknowledges socket messages, as the route guard and problem filter do for HTTP. */
@Injectable()
export class SocketMessages {
  constructor(
    private readonly access: Access,
    private readonly config: Config,
    private readonly log: Log,
    private readonly peers: Peers,
    private readonly transit: Transit,
  ) {}

  async handle<Message extends SocketMessage>(
    message: Message,
    received: Received,
    handler: Handler<Message>,
  ): Promise<void> {
    let release: Release | undefined;
    try {
      const { caller } = received.connection.data;
      this.access.admit(caller, message.role, message.admitsPlayers);
      checkDepth(received.payload, this.config.limits.maxJsonDepth);
      const bytes = Buffer.byteLength(JSON.stringify(received.payload ?? null));
      if (caller.player) this.access.limitPlayerBody(bytes);
      release = this.transit.admit(bytes);
      const payload = parseInput<Message['payload']>(message.payload, received.payload);
      const catchingUp = this.peers.catchUp();
      if (catchingUp) {
        await catchingUp;
        caller.requireValid();
        const relaying = this.#relay(received, message, payload);
        if (relaying) return await relaying;
      }
      await handler(payload, (reply) => this.#acknowledge(received, { ok: true, ...reply }));
    } catch (error) {
      this.#refuse(received, error);
    } finally {
      release?.();
    }
  }

  answerUnknown(connection: Connection): void {
    connection.onAny((name: unknown, ...rest: unknown[]) => {
      const text = String(name).slice(0, 100);
      if (Object.hasOwn(socketMessages, text)) return;
      const detail = `There is no message "${text}".${didYouMean(text, Object.keys(socketMessages))}`;
      this.#refuse(
        { connection, payload: undefined, acknowledge: rest.at(-1) },
        refusal('invalid_request', detail),
      );
    });
  }

  /** If another process is to answer: resolves once it has, or the client has gone. */
  #relay(received: Received, message: SocketMessage, payload: unknown): Promise<void> | undefined {
    const { connection } = received;
    let settle = (): void => undefined;
    const answered = new Promise<void>((resolve) => (settle = resolve));
    const acknowledge = (reply: object): void => {
      this.#acknowledge(received, reply);
      settle();
    };
    if (!this.peers.relay({ connection, message, payload, acknowledge })) return undefined;
    return connection.connected ? answered : Promise.resolve();
  }

  #refuse(received: Received, error: unknown): void {
    const shown = received.connection.data.caller.censor(this.log.explain(error));
    this.#acknowledge(received, { ok: false, error: toProblem(shown) });
  }

  #acknowledge({ connection, acknowledge }: Received, reply: object): void {
    if (queuedBytes(connection) > this.config.limits.maxQueuedBytes) cutOff(connection);
    else if (typeof acknowledge === 'function') (acknowledge as (reply: object) => void)(reply);
  }
}
