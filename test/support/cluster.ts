import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { dropDatabase } from '../../bench/support/postgres.js';
import { newDatabase } from './postgres.js';
import { TestServer, until, type Json, type ServerOptions } from './server.js';
import { createWorld, TestWorld } from './worlds.js';

/** Processes on one database. Each has its own folder and its own copy of the project. */
export class TestCluster {
  readonly servers: TestServer[] = [];
  #ownDatabase: string | undefined;

  constructor(private readonly options: ServerOptions) {}

  get db(): string {
    return this.options.db ?? this.#ownDatabase ?? '';
  }

  /** The first leads, since it is ready before the others start. */
  async start(size: number): Promise<this> {
    if (!this.options.db) this.#ownDatabase = await newDatabase();
    await this.add();
    await Promise.all(Array.from({ length: size - 1 }, () => this.add()));
    return this;
  }

  /** One that has not been started. */
  prepare(changes: ServerOptions = {}): TestServer {
    const server = new TestServer({ ...this.options, db: this.db, ...changes });
    this.servers.push(server);
    return server;
  }

  async add(): Promise<TestServer> {
    const server = this.prepare();
    await server.start();
    return server;
  }

  async dispose(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.dispose()));
    if (this.#ownDatabase) await dropDatabase(this.#ownDatabase);
  }
}

export function startCluster(size: number, options: ServerOptions): Promise<TestCluster> {
  const cluster = new TestCluster(options);
  onTestFinished(() => cluster.dispose());
  return cluster.start(size);
}

/** For all the tests of a file or a `describe`. */
export function sharedCluster(size: number, options: ServerOptions): TestCluster {
  const cluster = new TestCluster(options);
  beforeAll(() => cluster.start(size).then(() => undefined), 120_000);
  afterAll(() => cluster.dispose());
  return cluster;
}

/** Its own entry in the cluster's list. */
export async function processOf(server: TestServer): Promise<Json> {
  const { self, processes } = await server.read('/v1/cluster');
  return processes.find(({ id }: Json) => id === self);
}

/** Waits until one of these says that it leads. */
export function leaderAmong(servers: readonly TestServer[]): Promise<TestServer> {
  return until(async () => {
    for (const server of servers) {
      const { self, leader } = await server.read('/v1/cluster');
      if (self === leader) return server;
    }
    return undefined;
  }, 'a leader');
}

/** Makes worlds until one is placed on `owner`. The others stay, so that the next goes elsewhere. */
export async function worldOn(owner: TestServer, name: string, settings?: object): Promise<TestWorld> {
  const before = (await processOf(owner)).worlds;
  for (let count = 0; ; count += 1) {
    const world = await createWorld(owner, `${name}-${count}`, settings);
    if ((await processOf(owner)).worlds > before) return world;
  }
}

/** The same world, as another process serves it. */
export function via(server: TestServer, { id }: TestWorld): TestWorld {
  return new TestWorld(server, id);
}
