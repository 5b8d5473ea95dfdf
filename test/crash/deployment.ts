import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { Client } from '../support/client.js';
import { Program, type Env } from '../support/program.js';
import type { Dice } from './dice.js';

/** A soak may be left to run at the lowest priority on a busy machine. */
const PATIENCE_MS = 600_000;

/** One process of a deployment. The processes of a cluster differ only in their arguments. */
export class Member {
  readonly #address = { url: '' };
  #program: Program | undefined;
  #isRetired = false;

  constructor(
    private readonly args: readonly string[],
    /** For its first launch only. */
    private env: Env = {},
  ) {
    onTestFinished(() => {
      this.#isRetired = true;
      return this.kill();
    });
  }

  /** Undefined while it has no port. */
  get client(): Client | undefined {
    this.requireAlive();
    return this.#address.url === '' ? undefined : new Client({ ...this.#address });
  }

  /** Resolves once it listens, which is before it has recovered. */
  async launch(): Promise<void> {
    this.requireAlive();
    const program = new Program(['serve', '--port', '0', ...this.args], { env: this.env });
    this.#program = program;
    this.env = {};
    this.#address.url = await this.#eventually(() => /serving .* at (http\S+)\n/.exec(program.stdout)?.[1]);
  }

  async ready(): Promise<void> {
    await this.#eventually(async () => (await this.client?.get('/readyz'))?.status === 200);
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    const program = this.#program;
    this.#program = undefined;
    // The port may go to another program, so nobody must try it again.
    this.#address.url = '';
    await program?.signal(signal);
  }

  /** Its port stays open meanwhile, so clients go on choosing it. */
  async freezeDuring(wait: () => Promise<unknown>): Promise<void> {
    this.#program?.freeze();
    await wait();
    this.#program?.thaw();
  }

  requireAlive(): void {
    if (this.#isRetired) throw new Error('The test is over');
    if (this.#program?.isRunning === false)
      throw new Error(`A server ended by itself: ${this.#program.stderr}`);
  }

  #eventually<Value>(probe: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
    return eventually('a server to start', () => {
      this.requireAlive();
      return probe();
    });
  }
}

/** Any process that listens, as a load balancer would choose. */
export function anyClient(members: readonly Member[], dice: Dice): Promise<Client> {
  return eventually('a server to listen', () => dice.pick(members).client, 50);
}

/** Unlike `until`, it gives up as soon as the probe throws. */
export async function eventually<Value>(
  what: string,
  probe: () => Value | Promise<Value>,
  everyMs = 5,
): Promise<NonNullable<Value>> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}
