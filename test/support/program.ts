import { spawn, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

export type Env = Readonly<Record<string, string | undefined>>;

/** One run of the built `gameplane`, with none of the caller's own GAMEPLANE_ variables. */
export class Program {
  stdout = '';
  stderr = '';
  isRunning = true;
  /** The exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  readonly #child: ChildProcess;

  constructor(args: readonly string[], { env = {}, cwd }: { env?: Env; cwd?: string } = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GAMEPLANE_'));
    this.#child = spawn(process.execPath, [MAIN, ...args], {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#child.stdout?.setEncoding('utf8').on('data', (chunk: string) => (this.stdout += chunk));
    this.#child.stderr?.setEncoding('utf8').on('data', (chunk: string) => (this.stderr += chunk));
    this.exited = new Promise((resolve) => {
      this.#child.once('close', (code) => {
        this.isRunning = false;
        resolve(code);
      });
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** As a reader such as `head` does when it has enough. */
  closeOutput(): void {
    this.#child.stdout?.destroy();
  }

  /** It stays as it is until `thaw`, as a process does whose machine has stalled. */
  freeze(): void {
    this.#child.kill('SIGSTOP');
  }

  thaw(): void {
    this.#child.kill('SIGCONT');
  }

  signal(signal: NodeJS.Signals): Promise<number | null> {
    this.#child.kill(signal);
    return this.exited;
  }
}
