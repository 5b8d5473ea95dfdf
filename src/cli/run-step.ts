import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Transition } from '../client/index.js';
import { onAbort, withDeadline } from '../client/signals.js';
import { plainLines } from './terminal.js';

/** `EX_TEMPFAIL` in sysexits.h. */
const PUT_OFF = 75;
const KEPT_ERROR_CHARACTERS = 500;
// Windows takes no longer variable, and a command that cannot start would be the worse loss.
const LONGEST_VARIABLE = 32_000;
const GRACE_MS = 2000;
const LAST_OUTPUT_MS = 200;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Runs the user's command for one step. The command line is the user's own: the server's text is only in variables. */
export function runStep(
  command: string,
  step: Transition,
  timeoutSeconds: number,
): Promise<'hold' | undefined> {
  return withDeadline(timeoutSeconds * 1000, step.signal, async (signal) => {
    const child = spawn(command, {
      shell: true,
      env: environmentOf(step),
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: HAS_PROCESS_GROUPS,
    });
    const lastWords = passOutput(child);
    const stop = onAbort(signal, () => void end(child));
    const closed = new Promise((resolve) => child.once('close', resolve));
    const [code, killedBy] = (await once(child, 'exit').finally(stop)) as [number | null, string | null];
    // Something that it started may keep the pipes open for good.
    await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
    if (code === 0) return undefined;
    if (signal.aborted) throw new Error(`The command was ended: ${(signal.reason as Error).message}`);
    if (code === PUT_OFF) return 'hold';
    const ending = code === null ? `was ended by ${killedBy}` : `exited with status ${code}`;
    throw new Error(`The command ${ending}. ${lastWords()}`.trim());
  });
}

function environmentOf({
  feature,
  step,
  from,
  to,
  desired,
  isDenied,
  actions,
}: Transition): NodeJS.ProcessEnv {
  const json = JSON.stringify(actions);
  return {
    ...process.env,
    GAMEPLANE_KEY: undefined,
    GAMEPLANE_FEATURE: feature,
    GAMEPLANE_TRANSITION: step,
    GAMEPLANE_FROM: from,
    GAMEPLANE_STATE: to,
    GAMEPLANE_DESIRED: desired,
    GAMEPLANE_DENIED: isDenied ? '1' : '0',
    GAMEPLANE_ACTIONS: json.length <= LONGEST_VARIABLE ? json : undefined,
  };
}

/** All goes to standard error, so that standard output holds only the steps. Returns how to read the last errors. */
function passOutput({ stdout, stderr }: ChildProcess): () => string {
  let errors = '';
  for (const stream of [stdout, stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      process.stderr.write(plainLines(text));
      if (stream === stderr) errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    (stream as { unref?(): void } | null)?.unref?.();
  }
  return () => plainLines(errors).trim();
}

/** The shell and all that it started: politely, and then not. */
async function end(child: ChildProcess): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    try {
      if (HAS_PROCESS_GROUPS && child.pid) process.kill(-child.pid, signal);
      else child.kill(signal);
    } catch {
      return;
    }
    await sleep(GRACE_MS, undefined, { ref: false });
  }
}
