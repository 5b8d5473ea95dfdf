import type { Page } from '../../protocol/queries.js';
import type { worldRoutes } from '../../protocol/worlds/worlds.js';
import type { Idempotency } from '../platform/database/receipts.js';
import { refusal } from '../platform/errors.js';
import type { Call } from '../platform/http/call.js';
import { flagOf, type Limits } from '../platform/limits.js';

export interface NewWorld {
  readonly id: string;
  readonly durable: boolean;
  readonly tokenSecret: string;
}

/** What a process of a cluster knows of every world, whoever has it. */
export interface WorldRegistry {
  /** Resolves once every stored world has an owner, and this process has loaded its own. */
  start(): Promise<void>;
  /** Makes the id this process's, or throws. Gives the world's fence. */
  claim(world: NewWorld, idempotency: Idempotency | undefined): Promise<number>;
  /** For a world that has ended here: frees its id, or loads it if it is stored after all. */
  review(id: string): Promise<void>;
  /** For a world that does not run here: whether it is stored, or runs on another process. */
  livesOn(id: string): boolean;
  /** Undefined if there is no such world. */
  tokenSecretOf(id: string): string | undefined;
  /** Undefined if the caller is a process that asks for this one's part. */
  list(call: Call<typeof worldRoutes.listWorlds>): Promise<Page<unknown>> | undefined;
}

export function requireRoomFor(
  id: string,
  worlds: Pick<Set<string>, 'has' | 'size'>,
  { maxWorlds }: Limits,
): void {
  if (worlds.has(id))
    throw refusal('already_exists', `There is already a world "${id}". Choose another id, or leave it out.`);
  if (worlds.size >= maxWorlds)
    throw refusal(
      'too_large',
      `This server may hold ${maxWorlds} worlds (${flagOf('maxWorlds')}). Delete one first.`,
    );
}
