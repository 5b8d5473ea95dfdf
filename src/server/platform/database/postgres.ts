import pg from 'pg';
import { DataSource, QueryFailedError, type EntitySchema, type QueryRunner } from 'typeorm';
import type { PostgresConnectionOptions } from 'typeorm/driver/postgres/PostgresConnectionOptions.js';
import { MIGRATIONS } from '../../../../migrations/index.js';
import { labelOf } from '../database-url.js';
import { StartError } from '../errors.js';
import { refuseUnknownContents } from './connections.js';
import { faultOf, type Fault } from './postgres-errors.js';

/** The first with `idle_session_timeout`. */
const OLDEST_VERSION = 14;
const CONNECT_TIMEOUT_MS = 5000;
const STATEMENT_TIMEOUT_MS = 30_000;
const LIST_TABLES = 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()';
/** No socket error of these kinds says that the URL is wrong. */
const PASSING_CAUSES =
  /ECONN|ETIMEDOUT|EHOST|ENET|ENOTFOUND|EAI_AGAIN|ENOENT|EPIPE|timeout|terminat|starting up|shutting down|recovery|too many|not yet accepting/i;

export interface PostgresAddress {
  readonly url: string;
  /** Shown in `pg_stat_activity`. */
  readonly name: string;
  /** How long a transaction may keep its locks while this process says nothing. 0 is for ever. */
  readonly idleMs: number;
}

/** The database may well be there in a moment. */
export class UnreachableError extends StartError {}

/** Connections that turn each failure of a statement into the error that `explain` gives. */
export class Pool extends DataSource {
  readonly #clients = new Set<pg.Client>();

  constructor(
    options: PostgresConnectionOptions,
    private readonly explain: (fault: Fault) => Error,
  ) {
    super(options);
  }

  /** The statements that are waiting fail, and later ones get new connections. */
  dropConnections(): void {
    for (const { connection } of this.#clients) connection.stream.destroy();
  }

  override createQueryRunner(): QueryRunner {
    const runner = super.createQueryRunner();
    const query = runner.query.bind(runner) as (...given: unknown[]) => Promise<unknown>;
    const explained = async (statement: string, values?: unknown[], ...rest: unknown[]): Promise<unknown> => {
      try {
        this.#note((await runner.connect()) as pg.Client);
        return await query(statement, values?.map(withoutNul), ...rest);
      } catch (error) {
        // Whatever keeps it from connecting, such as a changed password, says nothing against the statement.
        const fault: Fault =
          error instanceof QueryFailedError ? faultOf(error) : { ...faultOf(error), kind: 'unreachable' };
        // After a timeout it may still be in a transaction, which its next user would join.
        if (fault.kind === 'unreachable' && !runner.isReleased)
          await runner.connect().then(
            (client: pg.Client) => client.connection.stream.destroy(),
            () => undefined,
          );
        throw this.explain(fault);
      }
    };
    return Object.assign(runner, { query: explained });
  }

  #note(client: pg.Client): void {
    if (!this.#clients.has(client)) this.#clients.add(client.once('end', () => this.#clients.delete(client)));
  }
}

/** PostgreSQL's text cannot hold one. JSON has none, so only a few names and query values are touched. */
function withoutNul(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}

/** `statementMs` of 0 is for ever. */
export async function openPool(
  { url, name, idleMs }: PostgresAddress,
  entities: EntitySchema[],
  { size, statementMs = STATEMENT_TIMEOUT_MS }: { size: number; statementMs?: number },
  explain: (fault: Fault) => Error = (fault) => toStartError(url, fault),
): Promise<Pool> {
  const extra: pg.PoolConfig = {
    max: size,
    keepAlive: true,
    application_name: name,
    connectionTimeoutMillis: Math.max(CONNECT_TIMEOUT_MS, idleMs),
    idle_in_transaction_session_timeout: idleMs,
    statement_timeout: statementMs,
    // For a server that has gone without a word.
    query_timeout: statementMs && statementMs + CONNECT_TIMEOUT_MS,
  };
  const options = { type: 'postgres', driver: pg, url, extra, entities, migrations: MIGRATIONS } as const;
  try {
    return await new Pool({ ...options, installExtensions: false }, explain).initialize();
  } catch (error) {
    throw toStartError(url, faultOf(error));
  }
}

/** Runs the migrations that are due. Processes that start together take turns. */
export async function preparePostgres(url: string, entities: EntitySchema[]): Promise<void> {
  const source = await openPool({ url, name: 'gameplane', idleMs: 0 }, entities, { size: 2, statementMs: 0 });
  try {
    await source
      .createQueryRunner()
      .query("SELECT pg_advisory_lock(hashtext('gameplane ' || current_schema()))");
    await refuseUnsafeServer(source, labelOf(url));
    await refuseUnknownContents(source, await source.query(LIST_TABLES), labelOf(url));
    await source.runMigrations({ transaction: 'all' });
  } finally {
    await source.destroy();
  }
}

async function refuseUnsafeServer(source: DataSource, label: string): Promise<void> {
  const [settings] = await source.query<{ version: number; commits: string; encoding: string }[]>(
    `SELECT current_setting('server_version_num')::int / 10000 AS version,
       current_setting('synchronous_commit') AS commits, current_setting('server_encoding') AS encoding`,
  );
  if (Number(settings?.version) < OLDEST_VERSION)
    throw new StartError(
      `${label} is PostgreSQL ${settings?.version}, and ${OLDEST_VERSION} or later is needed.`,
    );
  if (settings?.commits === 'off')
    throw new StartError(
      `${label} has synchronous_commit off, so it could lose what was acknowledged. Turn it on.`,
    );
  if (settings?.encoding !== 'UTF8')
    throw new StartError(
      `${label} has the encoding ${settings?.encoding}. Create a database with ENCODING 'UTF8'.`,
    );
}

function toStartError(url: string, { kind, cause }: Fault): StartError {
  const message = `The database ${labelOf(url)} cannot be opened: ${cause}`;
  return kind !== 'refused' && PASSING_CAUSES.test(cause)
    ? new UnreachableError(message)
    : new StartError(message);
}
