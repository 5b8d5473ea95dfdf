import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { dropDatabase } from '../../bench/support/postgres.js';
import { isPostgresUrl } from '../../src/server/platform/database-url.js';
import { writeFiles, type Files } from '../fixtures/temp-project.js';
import { Client } from './client.js';
import { newDatabase, ON_POSTGRES } from './postgres.js';
import { Program, type Env } from './program.js';
import { until } from './until.js';

export { featureFiles } from '../fixtures/temp-project.js';
export type { Json, Reply } from './client.js';
export { until };

/** A start is all computation, so a busy machine stretches it more than any other wait. */
const START_PATIENCE_MS = 50_000;

export interface ServerOptions {
  /** The files of a temporary project. */
  readonly files?: Files;
  /** A folder to serve instead. With neither, the sample game is served. */
  readonly project?: string;
  /** By default a temporary one, of the kind that this run of the tests is for. */
  readonly db?: string;
  readonly args?: readonly string[];
  readonly env?: Env;
  /** The admin key, which the helpers then send. */
  readonly key?: string;
}

/** Starts a real server, waits until it is ready, and removes it when the test ends. */
export async function startServer(options: ServerOptions = {}): Promise<TestServer> {
  const server = new TestServer(options);
  onTestFinished(() => server.dispose());
  await server.start();
  return server;
}

/** One server for all the tests of a file or a `describe`. Call it beside them, not inside one. */
export function sharedServer(options: ServerOptions = {}): TestServer {
  const server = new TestServer(options);
  beforeAll(() => server.start());
  afterAll(() => server.dispose());
  return server;
}

export class TestServer extends Client {
  #options: ServerOptions;
  #folder: string | undefined;
  #program: Program | undefined;
  #ownDatabase: string | undefined;

  constructor(options: ServerOptions) {
    super({ url: '' }, options.key);
    this.#options = options;
  }

  /** The server's working folder, where a test may keep files too. */
  get folder(): string {
    return (this.#folder ??= realpathSync(mkdtempSync(join(tmpdir(), 'gameplane-server-'))));
  }

  get project(): string {
    return this.#options.project ?? join(this.folder, 'project');
  }

  get db(): string {
    return this.#options.db ?? this.#ownDatabase ?? join(this.folder, 'data', 'gameplane.db');
  }

  get bundleFolder(): string {
    return isPostgresUrl(this.db) ? join(this.folder, '.gameplane', 'bundles-0') : `${this.db}-bundles`;
  }

  /** The latest process, with its output. */
  get program(): Program {
    if (!this.#program) throw new Error('The server has not been started');
    return this.#program;
  }

  /** Edits the project. A null deletes. */
  write(files: Files): void {
    mkdirSync(this.project, { recursive: true });
    writeFiles(this.project, files);
  }

  /** Starts again after `stop` or `kill`, on a new port. Rejects, with its output, if the process exits. */
  async start(changes: Pick<ServerOptions, 'db' | 'args' | 'env'> = {}): Promise<void> {
    await this.launch(changes);
    await this.#until('the server to be ready', async () => (await this.get('/readyz')).status === 200);
  }

  /** As `start`, but resolves once it listens. */
  async launch(changes: Pick<ServerOptions, 'db' | 'args' | 'env'> = {}): Promise<void> {
    this.#options = { ...this.#options, ...changes };
    if (ON_POSTGRES && !this.#options.db) this.#ownDatabase ??= await newDatabase();
    const { files, project, args = [], env, key } = this.#options;
    if (files && !this.#program) this.write(files);
    const source = files || project ? ['--project', this.project] : [];
    const program = new Program(['serve', '--port', '0', '--db', this.db, ...source, ...args], {
      cwd: this.folder,
      env: { GAMEPLANE_ADMIN_KEY: key, ...env },
    });
    this.#program = program;
    await this.#until('the server to listen', () => {
      this.address.url = /serving .* at (http\S+)\n/.exec(program.stdout)?.[1] ?? '';
      return this.url !== '';
    });
  }

  async #until(what: string, probe: () => boolean | Promise<boolean>): Promise<void> {
    const { program } = this;
    await until(() => !program.isRunning || probe(), what, START_PATIENCE_MS);
    if (!program.isRunning)
      throw new Error(`The server exited with ${await program.exited}: ${program.stderr}`);
  }

  /** Sends SIGTERM, and returns the exit code. */
  stop(): Promise<number | null> {
    return this.program.signal('SIGTERM');
  }

  async kill(): Promise<void> {
    await this.#program?.signal('SIGKILL');
  }

  /** Kills the server outright and starts it again on the same project and database. */
  async restart(changes?: Parameters<TestServer['start']>[0]): Promise<void> {
    await this.kill();
    await this.start(changes);
  }

  async dispose(): Promise<void> {
    await this.kill();
    if (this.#ownDatabase) await dropDatabase(this.#ownDatabase);
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
