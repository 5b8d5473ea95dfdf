import { onTestFinished } from 'vitest';
import { Program, type Env } from './program.js';

export interface Finished {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Starts a client command against this server, and kills it if it outlives the test. */
export function startCommand({ url }: { url: string }, args: string | readonly string[], env?: Env): Program {
  const words = typeof args === 'string' ? args.split(' ') : args;
  const program = new Program(words, { env: { GAMEPLANE_URL: url, ...env } });
  onTestFinished(async () => {
    await program.signal('SIGKILL');
  });
  return program;
}

export async function runCommand(...args: Parameters<typeof startCommand>): Promise<Finished> {
  const program = startCommand(...args);
  return { code: await program.exited, stdout: program.stdout, stderr: program.stderr };
}
