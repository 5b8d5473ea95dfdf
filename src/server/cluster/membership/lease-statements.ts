// Advisory locks are keyed by the control table, so that installations in two schemas of a database never meet.
const LOCK_CLASS = "'control'::regclass::oid";
const NOW_MS = '(extract(epoch FROM clock_timestamp()) * 1000)::bigint';

/** Each process also holds a lock of its own, under another key. */
export const LEADER_KEY = 0;

export const TRY_LOCK = `SELECT pg_try_advisory_lock(${LOCK_CLASS}::int, $1) AS "isTaken"`;
export const UNLOCK = `SELECT pg_advisory_unlock(${LOCK_CLASS}::int, $1)`;

/** A renewal need not reach the disk: after a crash of the database, every process has a whole lease. */
export const CONFIGURE = `SELECT set_config('idle_session_timeout', $1, false), set_config('synchronous_commit', 'off', false)`;

export const GRANT = `INSERT INTO process_leases (process, lock_key, renewed_at_ms, expires_at_ms)
  SELECT $1, $2, now, now + $3 FROM (SELECT ${NOW_MS} AS now) AS clock`;

export const RENEW = `UPDATE process_leases SET renewed_at_ms = now, expires_at_ms = now + $2
  FROM (SELECT ${NOW_MS} AS now) AS clock WHERE process = $1 RETURNING process`;

export const REVOKE = 'DELETE FROM process_leases WHERE process = ANY($1)';

export const READ_VITALS = `SELECT process,
    (expires_at_ms - renewed_at_ms)::float8 AS "leaseMs",
    (${NOW_MS} - renewed_at_ms)::float8 AS "silentMs",
    (extract(epoch FROM clock_timestamp() - pg_postmaster_start_time()) * 1000)::float8 AS "uptimeMs",
    lock_key IN (
      SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND granted AND classid = ${LOCK_CLASS}
        AND objsubid = 2 AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    ) AS "isConnected"
  FROM process_leases`;

/** No timeout ends the transaction of a process that froze half way through sending a statement. */
export const END_TRANSACTIONS = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE application_name = ANY($1) AND usename = current_user AND backend_xid IS NOT NULL`;
