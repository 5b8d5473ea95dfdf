import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export interface Weather {
  /** Added in each direction, so a round trip takes twice this. */
  delayMs?: number;
  /** Up to this much more for each chunk. Bytes stay in order, as in TCP. */
  jitterMs?: number;
  /** The chance, for each chunk, that only a part of it arrives and the connection then breaks. */
  cutChance?: number;
}

export interface ProxyOptions extends Weather {
  /** The server's URL. A function is asked for each connection, so it can follow a restart. */
  target: string | (() => string);
  /** Decides the jitter and the cuts. How bytes fall into chunks is still the system's choice. */
  seed?: number;
}

export interface Proxy {
  readonly url: string;
  /** May be changed at any time. */
  weather: Weather;
  /** How many connections it has broken. */
  cuts: number;
  cutAll(): void;
  close(): Promise<void>;
}

/** A bad network between a client and a local server. It needs only Node, so benchmarks can use it too. */
export async function startProxy({ target, seed = 1, ...weather }: ProxyOptions): Promise<Proxy> {
  const random = seededRandom(seed);
  const closers = new Set<() => void>();

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    const url = typeof target === 'string' ? target : target();
    if (!URL.canParse(url)) return void near.destroy();
    const { hostname: host, port } = new URL(url);
    const far = connect({ host, port: Number(port), noDelay: true, allowHalfOpen: true });
    const close = (): void => {
      closers.delete(close);
      near.destroy();
      far.destroy();
    };
    closers.add(close);
    relay(near, far, close);
    relay(far, near, close);
  });

  function relay(from: Socket, to: Socket, close: () => void): void {
    let line = Promise.resolve();
    const later = (action: () => unknown): void => {
      const { delayMs = 0, jitterMs = 0 } = proxy.weather;
      const ms = delayMs + random() * jitterMs;
      const due = ms > 0 ? new Promise((resolve) => setTimeout(resolve, ms)) : undefined;
      line = line.then(() => due).then(() => void action());
    };
    const onData = (chunk: Buffer): void => {
      if (random() >= (proxy.weather.cutChance ?? 0)) return later(() => to.write(chunk));
      from.off('data', onData);
      proxy.cuts += 1;
      const part = chunk.subarray(0, Math.floor(random() * chunk.length));
      later(() => to.write(part, close));
    };
    from.on('data', onData);
    for (const ending of ['end', 'error']) from.on(ending, () => later(() => to.end(close)));
  }

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy: Proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    weather,
    cuts: 0,
    cutAll() {
      proxy.cuts += closers.size;
      for (const close of closers) close();
    },
    async close() {
      for (const close of closers) close();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return proxy;
}

/** Mulberry32. */
function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
