import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Client, Headers, Json } from '../support/client.js';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const FROZEN = join(ROOT, 'test', 'releases', 'frozen');

export interface Request {
  readonly method?: string;
  readonly path: string;
  readonly body?: unknown;
  readonly headers?: Headers;
}

export interface Exchange {
  readonly request: Request;
  readonly status: number;
  readonly answer: Json;
}

/** What a release's own server answered, with no restart, after its data was copied. */
export interface Transcript {
  readonly frozenAt: string;
  /** It opens nothing but the frozen database. */
  readonly adminKey: string;
  readonly reads: Exchange[];
  /** These two are made on the world `match`, and the second only in its database. */
  readonly play: Exchange[];
  readonly afterwards: Exchange[];
  readonly migrations: Record<string, string>;
}

/** Fields that tell of the process, the folder or the moment, and not of what is stored. */
const PASSING = new Set(['cursor', 'filename', 'url', 'waitingFor']);

export async function exchange(client: Client, request: Request): Promise<Exchange> {
  const { method, path, body, headers } = request;
  const { status, text } = await client.request(method ?? (body ? 'POST' : 'GET'), path, body, headers);
  const answer = JSON.parse(text || 'null', (key, value) => (PASSING.has(key) ? undefined : value));
  return { request, status, answer };
}

/** Oldest first. Layout does not count, since a formatter may change it. */
export function migrationHashes(folder = join(ROOT, 'migrations')): Record<string, string> {
  const hash = (name: string) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name), 'utf8').replace(/\s/g, ''))
      .digest('hex');
  const names = readdirSync(folder).filter((name) => /^\d/.test(name));
  return Object.fromEntries(names.sort().map((name) => [name, hash(name)]));
}
