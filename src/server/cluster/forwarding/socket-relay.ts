import { Injectable } from '@nestjs/common';
import { socketMessages } from '../../../protocol/streams.js';
import { secretIn } from '../../platform/auth/access.js';
import { Config } from '../../platform/config.js';
import { refusal, RefusalError } from '../../platform/errors.js';
import { flagOf } from '../../platform/limits.js';
import { Peers, type Relayed } from '../../platform/peers.js';
import type { Connection } from '../../platform/socket/connection.js';
import { Worlds } from '../../worlds/worlds.js';
import { Roster } from '../membership/roster.js';
import { Destinations, worldOfStream } from './destinations.js';
import { Link } from './link.js';
import { hasTicket, Tickets } from './tickets.js';

const NAMES: ReadonlyMap<object, string> = new Map(
  Object.entries(socketMessages).map(([name, message]) => [message, name]),
);

/** Sends a socket's messages about a world on to the world's owner. */
@Injectable()
export class SocketRelay {
  /** By client, then by process. */
  readonly #links = new Map<Connection, Map<string, Link>>();

  constructor(
    private readonly config: Config,
    private readonly worlds: Worlds,
    private readonly roster: Roster,
    private readonly destinations: Destinations,
    private readonly tickets: Tickets,
    peers: Peers,
  ) {
    peers.introduce = (connection) => this.#introduce(connection);
    peers.relay = (relayed) => this.#relay(relayed);
    roster.left.listen((process) => this.#links.forEach((links) => links.get(process)?.end()));
  }

  /** The link also closes the player's socket when its actor goes. */
  async #introduce(connection: Connection): Promise<void> {
    const world = connection.data.caller.player?.world ?? '';
    const owner = this.#ownerFor(connection, world);
    const refused = owner === undefined ? undefined : await this.#linkTo(owner, connection).opened;
    if (refused) throw new RefusalError(refused);
    if (owner === undefined && this.worlds.isElsewhere(world)) this.worlds.require(world);
  }

  #relay({ connection, message, payload, acknowledge }: Relayed): boolean {
    const name = NAMES.get(message) ?? '';
    if (name === 'report' || name === 'follow') this.destinations.requireContent();
    const { stream = '', world = worldOfStream(stream) } = payload as { stream?: string; world?: string };
    const { player } = connection.data.caller;
    if (world === undefined || (player && player.world !== world)) return false;
    const owner = this.#ownerFor(connection, world);
    if (owner === undefined) {
      if (name === 'unsubscribe')
        this.#links.get(connection)?.forEach(({ streams }) => streams.delete(stream));
      return false;
    }
    if (!connection.connected) return true;
    const [link, limit] = [this.#linkTo(owner, connection), this.config.limits.maxQueuedWrites];
    if (link.unanswered >= limit)
      throw refusal(
        'rate_limited',
        `${limit} messages are already waiting for an answer (${flagOf('maxQueuedWrites')}). Try again shortly.`,
      );
    link.send(name, payload, (reply) => {
      if (reply.ok && name === 'subscribe') link.streams.add(stream);
      if (reply.ok && name === 'unsubscribe') link.streams.delete(stream);
      acknowledge(reply);
    });
    return true;
  }

  #ownerFor(connection: Connection, world: string): string | undefined {
    return hasTicket(connection.handshake.headers) ? undefined : this.destinations.ofWorld(world);
  }

  #linkTo(process: string, connection: Connection): Link {
    const links = this.#links.get(connection) ?? this.#open(connection);
    const { handshake, data } = connection;
    const link =
      links.get(process) ??
      new Link(connection, {
        url: this.roster.get(process)?.url ?? '',
        headers: this.tickets.headersFor(
          process,
          data.caller,
          secretIn(handshake.headers, handshake.auth.token),
        ),
        maxQueuedBytes: this.config.limits.maxQueuedBytes,
        onEnd: () => links.delete(process),
      });
    links.set(process, link);
    return link;
  }

  #open(connection: Connection): Map<string, Link> {
    const links = new Map<string, Link>();
    const close = (): void => {
      this.#links.delete(connection);
      for (const link of links.values()) link.end();
    };
    this.#links.set(connection, links);
    // A socket whose handshake fails is never disconnected, and its transport may have closed already.
    connection.once('disconnect', close);
    if (connection.conn.readyState === 'closed') setImmediate(close);
    else connection.conn.once('close', close);
    return links;
  }
}
