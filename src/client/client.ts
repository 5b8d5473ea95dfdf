import { createApi, type Api } from './api.js';
import { Links, type Connection } from './links.js';
import { Messenger, type SendOptions } from './messenger.js';
import { randomId } from './retry.js';
import type { CommandResult, WorldCommand } from './route-types.js';
import { settingsOf, type ClientOptions } from './settings.js';
import type { MessageName, MessagePayload, MessageReply, SubscribeOptions } from './stream-types.js';
import { Subscription } from './subscription.js';

export interface Client extends Api {
  readonly connection: Connection;
  /** Starts following at once, and queues what comes until it is read. */
  subscribe<const Stream extends string>(options: SubscribeOptions<Stream>): Subscription<Stream>;
  /** Runs a batch over the socket, once, even if the connection breaks on the way. */
  commands(
    world: string,
    commands: readonly WorldCommand[],
    options?: SendOptions & { readonly idempotencyKey?: string },
  ): Promise<CommandResult[]>;
  /** Any other socket message. It is sent again after a break, as it is. */
  send<Name extends Exclude<MessageName, 'subscribe' | 'unsubscribe'>>(
    message: Name,
    payload: MessagePayload<Name>,
    options?: SendOptions,
  ): Promise<MessageReply<Name>>;
  /** Ends the subscriptions, fails the unanswered messages and closes the sockets. */
  close(): void;
}

/** It opens a socket only when a subscription or a message needs one. */
export function createClient(clientOptions: ClientOptions): Client {
  const settings = settingsOf(clientOptions);
  const links = new Links(settings);
  const subscriptions = new Set<{ close(): void }>();
  const closing = new AbortController();
  const messenger = new Messenger(links.first, settings, closing.signal);
  return {
    ...createApi(clientOptions),
    connection: links,
    subscribe(options) {
      closing.signal.throwIfAborted();
      return new Subscription(links.freeFor(options.stream), settings, options, subscriptions);
    },
    async commands(world, commands, { idempotencyKey = randomId(), ...options } = {}) {
      const payload = { world, commands, idempotencyKey };
      return (await messenger.send<{ results: CommandResult[] }>('commands', payload, options)).results;
    },
    send: (message, payload, options = {}) => messenger.send(message, payload as object, options),
    close() {
      links.markClosed();
      for (const subscription of subscriptions) subscription.close();
      closing.abort(new Error('The client was closed.'));
    },
  };
}
