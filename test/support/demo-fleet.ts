import { onTestFinished } from 'vitest';
import { Program } from './program.js';
import { until } from './until.js';

/** Runs `gameplane demo-fleet` until the test ends, and waits for its agents to register. */
export async function runDemoFleet(
  server: { url: string; key?: string },
  ...args: string[]
): Promise<Program> {
  const program = new Program(['demo-fleet', '--url', server.url, ...args], {
    env: { GAMEPLANE_KEY: server.key },
  });
  onTestFinished(async () => {
    await program.signal('SIGKILL');
  });
  await until(() => program.stdout || !program.isRunning, 'the simulated agents');
  if (!program.isRunning) throw new Error(program.stderr);
  return program;
}
