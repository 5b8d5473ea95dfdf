import { onTestFinished } from 'vitest';
import { createClient, type Client, type ClientOptions } from '../../src/client/index.js';
import type { Json } from './client.js';
import { startProxy, type Proxy, type ProxyOptions } from './proxy.js';

/** Quick to try again, and slow to give up. */
export const EAGER = { attempts: 1000, firstDelayMs: 5, longestDelayMs: 40 };

/** An SDK client that is closed when the test ends. */
export function sdkFor({ url }: { url: string }, options: Partial<ClientOptions> = {}): Client {
  const client = createClient({ url, retry: EAGER, ...options });
  onTestFinished(() => client.close());
  return client;
}

/** A proxy that follows the server through restarts, and is closed when the test ends. */
export async function proxyFor(server: { url: string }, options: Partial<ProxyOptions> = {}): Promise<Proxy> {
  const proxy = await startProxy({ target: () => server.url, ...options });
  onTestFinished(() => proxy.close());
  return proxy;
}

/** Reads in the background. `ended` gives the error that ended it, if one did. */
export function collect(source: AsyncIterable<unknown>): { items: Json[]; ended: Promise<unknown> } {
  const items: Json[] = [];
  const read = async (): Promise<void> => {
    for await (const item of source) items.push(item);
  };
  return { items, ended: read().catch((error: unknown) => error) };
}
