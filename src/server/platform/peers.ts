import { Injectable } from '@nestjs/common';
import { Emitter } from '../../engine/kernel/emitter.js';
import type { Connection } from './socket/connection.js';

export interface Relayed {
  readonly connection: Connection;
  /** One of `socketMessages`, whose schema has parsed the payload. */
  readonly message: object;
  readonly payload: unknown;
  readonly acknowledge: (reply: object) => void;
}

/** What sockets and streams need of the other processes. A cluster replaces these; one server has nobody to ask. */
@Injectable()
export class Peers {
  /** This process no longer hears all that the others do. Its subscribers would be better off elsewhere. */
  readonly lostTouch = new Emitter();
  /** What to wait for, so that what follows sees every write that any process has answered. */
  catchUp: () => Promise<void> | undefined = () => undefined;
  /** Rejects if the process that has a player's world will not have it. */
  introduce: (connection: Connection) => Promise<void> | undefined = () => undefined;
  /** Whether it has sent the message on to another process. */
  relay: (relayed: Relayed) => boolean = () => false;
}
