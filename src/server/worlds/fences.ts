import type { Refusal } from '../../engine/kernel/result.js';
import type { Transaction } from '../platform/database/transaction.js';
import { RefusalError } from '../platform/errors.js';

/** In a cluster, a world's fence rises each time that it changes owner. */
export interface Fenced {
  readonly world: string;
  /** Undefined on a server that has its database to itself. */
  readonly fence: number | undefined;
}

/** Nothing of the write was stored. */
export class FencedOutError extends RefusalError {}

export function refuseMoving(world: string): Refusal {
  return {
    code: 'not_ready',
    detail: `The world "${world}" is moving to another process. Try again shortly.`,
  };
}

/** Gives the writes whose fences still stand. Their rows stay locked, so no takeover can come before the commit. */
export async function passFences<Write extends Fenced>(
  transaction: Transaction,
  writes: readonly Write[],
): Promise<readonly Write[]> {
  const worlds = writes.flatMap(({ world, fence }) => (fence === undefined ? [] : world));
  if (worlds.length === 0) return writes;
  const rows = await transaction.query<Fenced>(
    'SELECT world, fence::float8 FROM world_fences WHERE world = ANY($1) ORDER BY world FOR UPDATE',
    [worlds],
  );
  const standing = new Map(rows.map(({ world, fence }) => [world, fence]));
  return writes.filter(({ world, fence }) => fence === undefined || fence === standing.get(world));
}

export function raiseFences(
  transaction: Transaction,
  worlds: readonly string[],
  fence: number,
): Promise<void> {
  return transaction.execute(
    `INSERT INTO world_fences (world, fence) SELECT world, $2 FROM unnest($1::text[]) AS world ORDER BY world
     ON CONFLICT (world) DO UPDATE SET fence = excluded.fence`,
    [worlds, fence],
  );
}

export function dropFence(transaction: Transaction, world: string): Promise<void> {
  return transaction.execute('DELETE FROM world_fences WHERE world = $1', [world]);
}
