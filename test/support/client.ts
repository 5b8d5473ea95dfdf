import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { TestSocket, type SocketOptions } from './socket.js';
import { EventSource } from './event-source.js';
import { until } from './until.js';

/** Parsed JSON, which a test looks into freely. */
export type Json = ReturnType<typeof JSON.parse>;
export type Headers = Readonly<Record<string, string>>;

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
  /** Undefined unless the reply is JSON. */
  readonly body: Json;
}

/** Calls one server with one key. A body that is text or bytes is sent as it is, and any other as JSON. */
export class Client {
  constructor(
    /** Shared with the server, so that a client follows it to its next port. */
    protected readonly address: { url: string },
    readonly key?: string,
  ) {}

  get url(): string {
    return this.address.url;
  }

  /** The same server with another key, or with none. */
  as(key: string | undefined): Client {
    return new Client(this.address, key);
  }

  get(path: string, headers?: Headers): Promise<Reply> {
    return this.request('GET', path, undefined, headers);
  }

  post(path: string, body?: unknown, headers?: Headers): Promise<Reply> {
    return this.request('POST', path, body, headers);
  }

  put(path: string, body?: unknown, headers?: Headers): Promise<Reply> {
    return this.request('PUT', path, body, headers);
  }

  delete(path: string, headers?: Headers): Promise<Reply> {
    return this.request('DELETE', path, undefined, headers);
  }

  async request(method: string, path: string, body?: unknown, headers?: Headers): Promise<Reply> {
    const response = await this.#send(method, path, body, headers);
    const received = await text(response);
    const isJson = received !== '' && /json/.test(response.headers['content-type'] ?? '');
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      text: received,
      body: isJson ? JSON.parse(received) : undefined,
    };
  }

  /** The body of a GET that has to succeed. */
  async read(path: string): Promise<Json> {
    const reply = await this.get(path);
    if (reply.status !== 200) throw new Error(`GET ${path} answered ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  feature(name: string): Promise<Json> {
    return this.read(`/v1/features/${encodeURIComponent(name)}`);
  }

  /** Waits for a feature to be in a state, and returns the feature. */
  reaches(name: string, state: string): Promise<Json> {
    return until(async () => {
      const feature = await this.feature(name);
      if (feature.state !== state) throw new Error(`${name} is ${feature.state}, not ${state}`);
      return feature;
    });
  }

  /** The end of the control stream, to pass to `events` later. */
  async cursor(): Promise<string> {
    return (await this.read('/v1/features?limit=1')).cursor;
  }

  /** Every event that follows a cursor, or all that are kept. */
  async events(after?: string, filter: Readonly<Record<string, string>> = {}): Promise<Json[]> {
    const query = new URLSearchParams({ ...filter, ...(after && { after }) });
    const { events, cursor } = await this.read(`/v1/events?${query.toString()}`);
    return events.length === 0 ? [] : [...events, ...(await this.events(cursor, filter))];
  }

  /** Rejects if the handshake is refused. */
  connect(options: SocketOptions = {}): Promise<TestSocket> {
    return TestSocket.open(this.url, { auth: { token: this.key }, ...options });
  }

  /** Opens a stream of server-sent events. */
  async listen(path = '/v1/events', headers?: Headers): Promise<EventSource> {
    const accept = 'text/event-stream';
    return new EventSource(await this.#send('GET', path, undefined, { accept, ...headers }));
  }

  // Not `fetch`, which will not send a Host of our choosing.
  #send(method: string, path: string, body: unknown, extra: Headers = {}): Promise<IncomingMessage> {
    const bytes = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    const headers = {
      ...(this.key && { authorization: `Bearer ${this.key}` }),
      ...(body !== undefined && {
        'content-type': 'application/json',
        'content-length': Buffer.byteLength(bytes),
      }),
      ...extra,
    };
    return new Promise((resolve, reject) => {
      request(this.url, { method, path, headers }, resolve).on('error', reject).end(bytes);
    });
  }
}
