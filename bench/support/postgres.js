import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { foldersOnPath, isProgram } from './programs.js';

export const NO_POSTGRES =
  'There is no PostgreSQL. Install it, or name the folder of its initdb in POSTGRES_BIN.';

/** Debian keeps the server's programs off PATH. */
const DEBIAN = '/usr/lib/postgresql';
/** PostgreSQL refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};
const START_PATIENCE_MS = 120_000;

/** The folder that holds `initdb` and `postgres`. */
export function findPostgres(env = process.env) {
  if (env.POSTGRES_BIN) return env.POSTGRES_BIN;
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [...foldersOnPath(env), ...versions.map((version) => join(DEBIAN, version, 'bin'))];
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => isProgram(join(folder, name))));
}

/** Runs one statement on a connection of its own. */
export async function queryPostgres(url, statement, values) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  try {
    return (await client.query(statement, values)).rows;
  } finally {
    await client.end();
  }
}

/** Makes an empty database on the server at `url`, and gives its URL. */
export async function createDatabase(url) {
  const name = `game_${randomBytes(6).toString('hex')}`;
  await queryPostgres(url, `CREATE DATABASE ${name}`);
  return new URL(name, url).href;
}

export async function dropDatabase(url) {
  await queryPostgres(
    new URL('postgres', url).href,
    `DROP DATABASE IF EXISTS ${new URL(url).pathname.slice(1)} WITH (FORCE)`,
  );
}

/** A real server on loopback, in a temporary folder, with PostgreSQL's default durability. */
export class Postgres {
  url = '';
  #folder;
  #port;
  #child;
  #output = '';

  static async create() {
    const postgres = new Postgres();
    try {
      await postgres.#initialize();
      await postgres.start();
      return postgres;
    } catch (error) {
      await postgres.dispose();
      throw error;
    }
  }

  get pid() {
    return this.#child?.pid;
  }

  async start() {
    const settings = {
      listen_addresses: '127.0.0.1',
      port: this.#port,
      unix_socket_directories: '',
      max_connections: 300,
    };
    const args = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
    const options = { ...NOBODY, cwd: this.#folder, stdio: ['ignore', 'ignore', 'pipe'] };
    const child = (this.#child = spawn(
      join(findPostgres(), 'postgres'),
      ['-D', this.#folder, ...args],
      options,
    ));
    child.stderr.on('data', (chunk) => (this.#output = (this.#output + chunk).slice(-2000)));
    for (const deadline = performance.now() + START_PATIENCE_MS; ; await sleep(50)) {
      if (await queryPostgres(this.url, 'SELECT 1').catch(() => undefined)) return;
      if (child.exitCode !== null || performance.now() > deadline)
        throw new Error(`PostgreSQL did not start: ${this.#output}`);
    }
  }

  /** SIGINT is its fast shutdown. SIGQUIT skips the checkpoint, so the next start recovers as from a crash. */
  async stop(signal = 'SIGINT') {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill(signal)) await once(child, 'exit');
  }

  async dispose() {
    await this.stop('SIGQUIT');
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }

  async #initialize() {
    if (!findPostgres()) throw new Error(NO_POSTGRES);
    this.#folder = mkdtempSync(join(tmpdir(), 'gameplane-postgres-'));
    if (NOBODY.uid) chownSync(this.#folder, NOBODY.uid, NOBODY.gid);
    const args = [
      '-D',
      this.#folder,
      '-U',
      'postgres',
      '--auth=trust',
      '--encoding=UTF8',
      '--no-locale',
      '--no-sync',
    ];
    await promisify(execFile)(join(findPostgres(), 'initdb'), args, { ...NOBODY, cwd: this.#folder });
    this.#port = await freePort();
    this.url = `postgres://postgres@127.0.0.1:${this.#port}/postgres`;
  }
}

/** Below those that the system hands out by itself, so that nothing takes it while the server is down. */
async function freePort() {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    const probe = createServer().listen(port, '127.0.0.1');
    if (await once(probe, 'listening').catch(() => undefined))
      return new Promise((free) => probe.close(() => free(port)));
  }
}
