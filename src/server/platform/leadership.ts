import { Emitter } from '../../engine/kernel/emitter.js';

/** Whether this process is the one that runs the machines, schedules and rollouts. */
export class Leadership {
  readonly gained = new Emitter();
  readonly lost = new Emitter();
  readonly #preparations: (() => Promise<unknown>)[] = [];
  #storedTerm = 0;
  #term: number | undefined;
  #isLeading = false;

  /** For a process that has its database to itself. */
  static unopposed(): Leadership {
    const leadership = new Leadership();
    [leadership.#term, leadership.#isLeading] = [0, true];
    return leadership;
  }

  /** The latest that this process knows of. Inside a turn, it is the stored one. */
  get storedTerm(): number {
    return this.#storedTerm;
  }

  /** Whether the leader's writes are this process's to make. Only inside a turn is that certain. */
  get holdsTerm(): boolean {
    return this.#term !== undefined;
  }

  /** It holds the term, and its preparations are over. */
  get isLeading(): boolean {
    return this.#isLeading;
  }

  /** For what a new leader must do before its machines move. */
  prepareWith(preparation: () => Promise<unknown>): void {
    this.#preparations.push(preparation);
  }

  /** Once this process has stored the term. */
  async assume(term: number): Promise<void> {
    this.#term = this.#storedTerm = term;
    for (const prepare of this.#preparations) if (this.#term === term) await prepare();
    if (this.#term !== term) return;
    this.#isLeading = true;
    this.gained.emit();
  }

  /** Any term but its own ends this process's lead. */
  learnTerm(term: number): void {
    this.#storedTerm = term;
    if (term !== this.#term) this.resign();
  }

  resign(): void {
    if (!this.holdsTerm) return;
    [this.#term, this.#isLeading] = [undefined, false];
    this.lost.emit();
  }
}
