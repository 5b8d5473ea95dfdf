import { ConnectionError, ProblemError } from '../../client/errors.js';
import { describeThrown } from '../../engine/kernel/result.js';
import { plainJson, print, warn } from '../terminal.js';

const REFUSED = 1;
export const WRONG_USE = 2;

/** The server words its cures for the API. These are the same for the command line. */
const CURES: Partial<Record<ProblemError['code'], string>> = {
  unauthenticated: 'Give a key with --key or GAMEPLANE_KEY.',
  feature_in_use: 'Add --cascade to lower them too, and --dry-run to see first what would move.',
};

export function describeFailure(error: unknown): string {
  return [describeThrown(error), cureFor(error)].filter(Boolean).join('\n');
}

/** With `json`, a script finds the server's problem on standard output. */
export async function reportFailure(error: unknown, json = false): Promise<void> {
  // The SDK throws a TypeError for input that it cannot send.
  process.exitCode = error instanceof TypeError ? WRONG_USE : REFUSED;
  warn(`error: ${describeFailure(error)}`);
  if (json && error instanceof ProblemError) await print(plainJson(error.problem, 2));
}

function cureFor(error: unknown): string | undefined {
  if (error instanceof ProblemError) return Object.hasOwn(CURES, error.code) ? CURES[error.code] : undefined;
  if (error instanceof ConnectionError)
    return 'Start a server with "gameplane serve", or name yours with --url or GAMEPLANE_URL.';
  return undefined;
}
