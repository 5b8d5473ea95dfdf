import { Injectable } from '@nestjs/common';
import { Emitter, type Changes } from '../../engine/kernel/emitter.js';

/** Whether the server is ready or stopping, and waits that a stop cuts short. */
@Injectable()
export class Lifetime {
  readonly started = new Emitter();
  readonly stopping = new Emitter();
  readonly #unready = new Set<string>();
  readonly #conditions: (() => string | undefined)[] = [];
  #hasStarted = false;
  #isStopping = false;

  /** From when the port is open, and the start can no longer fail, until the stop. */
  get isRunning(): boolean {
    return this.#hasStarted && !this.#isStopping;
  }

  get isStopping(): boolean {
    return this.#isStopping;
  }

  /** What keeps the server from being ready. */
  get waitingFor(): string[] {
    return [...this.#conditions.flatMap((lacking) => lacking() ?? []), ...this.#unready];
  }

  /** Keeps the server unready until the returned function is called. */
  delayReadiness(reason: string): () => void {
    this.#unready.add(reason);
    return () => this.#unready.delete(reason);
  }

  /** For what may be lacking at any time. */
  requireForReadiness(lacking: () => string | undefined): void {
    this.#conditions.push(lacking);
  }

  start(): void {
    this.#hasStarted = true;
    this.started.emit();
  }

  stop(): void {
    this.#isStopping = true;
    this.stopping.emit();
  }

  /** Asks `probe` now and after each change. Gives its first answer, or nothing when time is up or it is `cutShort`. */
  waitFor<Answer>(
    probe: () => Answer | undefined | false,
    changes: Changes,
    seconds: number,
    cutShort?: Changes,
  ): Promise<Answer | undefined> {
    const first = probe();
    if (first || seconds <= 0 || this.#isStopping) return Promise.resolve(first || undefined);
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => {
        clearTimeout(timer);
        for (const stop of listeners) stop();
      };
      const finish = (answer?: Answer): void => {
        stopWaiting();
        resolve(answer);
      };
      const check = (): void => {
        try {
          const answer = probe();
          if (answer) finish(answer);
        } catch (error) {
          stopWaiting();
          reject(error);
        }
      };
      const timer = Number.isFinite(seconds) ? setTimeout(finish, seconds * 1000) : undefined;
      const listeners = [changes.listen(check), this.stopping.listen(finish as () => void)];
      if (cutShort) listeners.push(cutShort.listen(finish as () => void));
    });
  }
}
