const CHAIN_LENGTH = 8;
const ALLOWANCE_PER_SUBJECT = 32;
const DEEPEST_NESTING = 32;

/** Brings derived state up to date once the consequences so far have run. Says whether it did anything. */
export type Settler = () => boolean;

const hasSettled = (settle: Settler): boolean => settle();

/**
 * The consequences of one command or timer. They run in order and never inside one another, and a budget
 * ends any chain that feeds itself. Teardown is done directly, so the budget never cuts it short.
 */
export class Work {
  #queue: (() => void)[] = [];
  readonly #settlers: Settler[] = [];
  readonly #recent: string[] = [];
  #cause = '';
  #allowed = 0;
  #spent = 0;
  #isDraining = false;
  #isExempt = false;
  #depth = 0;
  #commandDepth = 0;

  constructor(
    private readonly budget: number,
    private readonly onExceeded: (chain: string[]) => void,
  ) {}

  addSettler(settler: Settler): void {
    this.#settlers.push(settler);
  }

  /** Starts a fresh budget. */
  begin(cause: string): void {
    this.#cause = cause;
    this.#allowed = this.budget;
    this.#spent = 0;
  }

  /** Touching many actors is no runaway, so each adds to the budget, unless a consequence is what touches them. */
  allowFor(subjects: number): void {
    if (!this.#isDraining && this.#spent <= this.#allowed) this.#allowed += subjects * ALLOWANCE_PER_SUBJECT;
  }

  /** Counts a piece of work. When this returns false, the caller must drop it. */
  spend(label: string, units = 1): boolean {
    if (this.#isExempt) return true;
    if (this.#spent > this.#allowed) return false;
    for (let unit = 0; unit < Math.min(units, CHAIN_LENGTH); unit += 1)
      this.#recent[(this.#spent + unit) % CHAIN_LENGTH] = label;
    this.#spent += units;
    if (this.#spent <= this.#allowed) return true;
    const length = Math.min(this.#spent, CHAIN_LENGTH);
    const recent = Array.from(
      { length },
      (_, index) => this.#recent[(this.#spent - length + index) % CHAIN_LENGTH] ?? '',
    );
    this.onExceeded([this.#cause, ...new Set(recent)]);
    return false;
  }

  enqueue(label: string, consequence: () => void): void {
    if (this.spend(label)) this.#queue.push(consequence);
  }

  /** For a consequence that should be seen at once. Deep in a chain it is queued, to spare the stack. */
  follow(label: string, consequence: () => void): void {
    if (this.#depth >= DEEPEST_NESTING) return this.enqueue(label, consequence);
    if (!this.spend(label)) return;
    this.#depth += 1;
    try {
      consequence();
    } finally {
      this.#depth -= 1;
    }
  }

  /** Runs teardown without counting it. Whatever its consequences go on to do is counted. */
  exempt(teardown: () => void): void {
    this.#isExempt = true;
    try {
      teardown();
    } finally {
      this.#isExempt = false;
    }
  }

  /** Runs a command from inside other work, which keeps the right to say when consequences follow. */
  nested<Value>(command: () => Value): Value {
    const [wasDraining, wasExempt] = [this.#isDraining, this.#isExempt];
    [this.#isDraining, this.#isExempt] = [true, false];
    // Commands that run one another would use up the stack long before the budget.
    if (++this.#commandDepth > DEEPEST_NESTING) this.#allowed = Math.min(this.#allowed, this.#spent);
    try {
      return command();
    } finally {
      this.#commandDepth -= 1;
      [this.#isDraining, this.#isExempt] = [wasDraining, wasExempt];
    }
  }

  /** Runs every consequence, and returns how much of the budget has been spent. */
  finish(): number {
    if (this.#isDraining) return this.#spent;
    this.#isDraining = true;
    try {
      do this.#runQueued();
      while (this.#settlers.some(hasSettled) || this.#queue.length > 0);
    } finally {
      this.#isDraining = false;
    }
    return this.#spent;
  }

  #runQueued(): void {
    if (this.#queue.length === 0) return;
    let done = 0;
    try {
      while (done < this.#queue.length && this.#spent <= this.#allowed) this.#queue[done++]?.();
      done = this.#queue.length;
    } finally {
      // After a throw that is survived, the rest still run.
      this.#queue = this.#queue.slice(done);
    }
  }
}
