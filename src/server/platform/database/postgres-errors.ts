import pg from 'pg';
import { QueryFailedError } from 'typeorm';
import { describeThrown } from '../../../engine/kernel/result.js';

/** By SQLSTATE: the connection, the server's resources, its shutdown or start, its disk, a standby, timeouts. */
const OUT_OF_REACH = /^(08|53|57|58|25006|25P03)/;
/** A deadlock, or a lock or statement that was given up. The next try may well succeed. */
const CONTENTION = /^(40|55P03|57014)/;

export interface Fault {
  readonly kind: 'unreachable' | 'contention' | 'refused';
  /** Without the statement's values, which do not belong in a log. */
  readonly cause: string;
}

export function faultOf(thrown: unknown): Fault {
  const error: unknown = thrown instanceof QueryFailedError ? thrown.driverError : thrown;
  // Node reports a host whose every address refused as one error with no message.
  const cause = describeThrown(error instanceof AggregateError ? error.errors[0] : error);
  if (!(error instanceof pg.DatabaseError)) return { kind: 'unreachable', cause };
  if (CONTENTION.test(error.code ?? '')) return { kind: 'contention', cause };
  return { kind: OUT_OF_REACH.test(error.code ?? '') ? 'unreachable' : 'refused', cause };
}
