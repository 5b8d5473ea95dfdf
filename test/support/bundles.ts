import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { zipOf, type ZipEntry } from '../fixtures/zip.js';
import { plugin } from './probe.js';
import type { Reply, TestServer } from './server.js';

export type Answer = Buffer | ((response: ServerResponse) => void);

export const sha256 = (bytes: Buffer | string): string => createHash('sha256').update(bytes).digest('hex');

/** A zipped plugin. By default it defines a tag of its own name. */
export function bundleOf(
  name: string,
  options: Parameters<typeof plugin>[1] = {},
  more: ZipEntry[] = [],
): Buffer {
  const entries = Object.entries(plugin(name, { data: `tags: [${name}]`, ...options })).map(
    ([path, contents]) => ({
      name: path.replace(`Plugins/GameFeatures/${name}/`, ''),
      contents: typeof contents === 'string' ? contents : JSON.stringify(contents),
    }),
  );
  return zipOf([...entries, ...more]);
}

/** Sends the first half of a file, and then nothing. */
export function halfOf(bytes: Buffer): Answer {
  return (response) =>
    response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, bytes.length >> 1));
}

export function redirectTo(location: string): Answer {
  return (response) => response.writeHead(302, { location }).end();
}

/** A web server on loopback, for the length of a test. */
export class BundleHost {
  /** By path and query. */
  readonly answers = new Map<string, Answer>();
  readonly requests: string[] = [];
  readonly open = new Set<ServerResponse>();
  origin = '';

  readonly #listener = createServer(({ url = '' }, response) => {
    this.requests.push(url);
    this.open.add(response.on('close', () => this.open.delete(response)));
    const answer = this.answers.get(url);
    if (typeof answer === 'function') answer(response);
    else response.writeHead(answer ? 200 : 404, { 'content-length': answer?.length ?? 0 }).end(answer);
  });

  static async start(): Promise<BundleHost> {
    const host = new BundleHost();
    await once(host.#listener.listen(0, '127.0.0.1'), 'listening');
    host.origin = `http://127.0.0.1:${(host.#listener.address() as AddressInfo).port}`;
    onTestFinished(() => host.close());
    return host;
  }

  /** Starts one, and makes it the only origin in the server's policy. */
  static async trustedBy(server: TestServer): Promise<BundleHost> {
    const host = await BundleHost.start();
    await server.put('/v1/policy', { bundleOrigins: [host.origin] });
    return host;
  }

  /** Serves a zip at `/<name>`, and gives the body that adds it. */
  offer(name: string, zip = bundleOf(name), answer: Answer = zip): { name: string; bundle: object } {
    this.answers.set(`/${name}`, answer);
    return { name, bundle: { url: `${this.origin}/${name}`, sha256: sha256(zip) } };
  }

  close(): void {
    this.#listener.close().closeAllConnections();
  }
}

export async function addBundle(server: TestServer, body: object): Promise<Reply> {
  const reply = await server.post('/v1/features', body);
  if (reply.status !== 201) throw new Error(`Adding a bundle answered ${reply.status}: ${reply.text}`);
  return reply;
}

/** What lies beside the database for one bundle, whole or not. */
export function foldersOf(server: TestServer, name: string): string[] {
  const root = server.bundleFolder;
  return (existsSync(root) ? readdirSync(root) : []).filter((each) =>
    each.startsWith(`${name.toLowerCase()}-`),
  );
}
