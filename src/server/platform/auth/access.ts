import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { Role } from '../../../protocol/route.js';
import { Config } from '../config.js';
import { refusal, type RefusalError } from '../errors.js';
import { flagOf } from '../limits.js';
import { Caller } from './caller.js';
import { KeyStore } from './key-store.js';
import { isLoopback, parseUrl } from './loopback.js';

export function secretIn(headers: IncomingHttpHeaders, token?: unknown): unknown {
  return token ?? /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? headers['x-api-key'];
}

function localCaller(): Caller {
  return new Caller('local', 'local', 'admin');
}

/** Who may do what. HTTP and the socket both ask here. */
@Injectable()
export class Access {
  /** Set by the module that makes player tokens. It throws for one that is no good, and gives nothing for other text. */
  findPlayer: (secret: string) => Caller | undefined = () => undefined;
  /** Set in a cluster. It gives the credential for which another process vouches, and throws at a forgery. */
  readTicket: (headers: IncomingHttpHeaders) => string | undefined = () => undefined;
  #local = localCaller();
  /** Spares nearly every request the parsing of its Host. */
  #lastLoopbackHost: string | undefined;
  readonly #isOnLoopback: boolean;

  constructor(
    private readonly config: Config,
    private readonly keys: KeyStore,
  ) {
    this.#isOnLoopback = isLoopback(config.host);
    keys.added.listen(() => {
      this.#local.revoke();
      // The server is open again if its last key is deleted.
      this.#local = localCaller();
    });
  }

  get isOpen(): boolean {
    return this.#isOnLoopback && this.keys.isEmpty;
  }

  /** Whether anyone can still call with this credential. */
  isValid(credential: string): boolean {
    return credential === this.#local.id ? this.isOpen : this.keys.has(credential);
  }

  /** A server that others can reach is never open. Returns the key that it had to make, if any. */
  async ensureKey(): Promise<string | undefined> {
    if (this.#isOnLoopback || !this.keys.isEmpty) return undefined;
    return (await this.keys.issueFirst())?.key;
  }

  /** Keeps a web page from driving an open server, directly or through a name that it points at loopback. */
  refuseForeign({ host = '', origin }: IncomingHttpHeaders): RefusalError | undefined {
    if (!this.isOpen || (host === this.#lastLoopbackHost && origin === undefined)) return undefined;
    const own = parseUrl(`http://${host}`);
    if (!own || !isLoopback(own.hostname)) {
      return refusal(
        'forbidden',
        'A server with no key answers only to a loopback Host. Set GAMEPLANE_ADMIN_KEY to use other names.',
      );
    }
    this.#lastLoopbackHost = host;
    if (origin === undefined || this.config.corsOrigins.includes(origin)) return undefined;
    const page = parseUrl(origin);
    if (page && isLoopback(page.hostname) && page.port === own.port) return undefined;
    return refusal(
      'forbidden',
      `A server with no key refuses pages from ${origin}. Admit them with --cors-origin.`,
    );
  }

  /** A player is held to its rights on an open server too. Await its `confirmPresence` before serving it. */
  authenticate(headers: IncomingHttpHeaders, token?: unknown): Caller {
    const vouched = this.readTicket(headers);
    return vouched === undefined ? this.#bySecret(headers, token) : this.#byCredential(vouched);
  }

  #byCredential(credential: string): Caller {
    const caller =
      credential === this.#local.id && this.isOpen ? this.#local : this.keys.callerOf(credential);
    if (caller) return caller;
    throw refusal(
      'unauthenticated',
      'The process that has this world does not know the key. Give every process the same GAMEPLANE_ADMIN_KEY.',
    );
  }

  #bySecret(headers: IncomingHttpHeaders, token: unknown): Caller {
    const secret = secretIn(headers, token);
    const caller = typeof secret === 'string' && (this.keys.find(secret) ?? this.findPlayer(secret));
    if (caller) return caller;
    if (this.isOpen) return this.#local;
    if (typeof secret !== 'string') {
      throw refusal(
        'unauthenticated',
        'Send a key as "Authorization: Bearer <key>", as "X-API-Key", or on a socket as auth.token.',
      );
    }
    throw refusal('unauthenticated', 'The key is not known here. It may have been deleted.');
  }

  /** Lets one request or message through, or throws. */
  admit(caller: Caller, role: Role, admitsPlayers = false): void {
    if (caller.player) {
      caller.player.allowance.spend(1);
      return admitsPlayers ? undefined : caller.require(role);
    }
    const limit = this.config.limits.maxRequestsPerSecond;
    if (caller !== this.#local && caller.countRequest(performance.now()) > limit) {
      throw refusal(
        'rate_limited',
        `A key may make ${limit} requests a second (${flagOf('maxRequestsPerSecond')}). Try again in a second.`,
      );
    }
    caller.require(role);
  }

  /** A player has nothing long to say, and parsing it would hold up the others. */
  limitPlayerBody(bytes: number): void {
    const limit = this.config.limits.maxPlayerBodyBytes;
    if (bytes > limit)
      throw refusal(
        'too_large',
        `A player may send ${limit} bytes at once (${flagOf('maxPlayerBodyBytes')}).`,
      );
  }
}
