export interface Notice {
  readonly topic: string;
  /** Plain data. */
  readonly data: unknown;
}

/** What a commit changes in memory, once it is on disk and before any other write is checked. */
export interface News {
  /** Runs in the process that wrote it. */
  readonly apply?: () => void;
  /** Go to every other process that shares the database. */
  readonly notices?: readonly Notice[];
}

export type Topic<Data> = (data: Data) => Required<News>;

/** Lets one function keep a part of memory up to date, whichever process wrote the change. */
export class Notices {
  readonly #learners = new Map<string, (data: never) => void>();

  topic<Data>(topic: string, learn: (data: Data) => void): Topic<Data> {
    this.#learners.set(topic, learn);
    return (data) => ({ notices: [{ topic, data }], apply: () => learn(data) });
  }

  deliver(notices: readonly Notice[]): void {
    for (const { topic, data } of notices) this.#learners.get(topic)?.(data as never);
  }
}
