import type { QueryRunner } from 'typeorm';
import type { Insert, Sender } from './sender.js';
import { runScript } from './sqlite.js';

/** A longer script is sent in parts, so that a large transaction is never in memory twice. */
const MOST_CHARACTERS = 1_000_000;

/**
 * Writes statements for SQLite into one text. Its driver makes two trips to another thread for each
 * statement and binds values slowly, but runs a whole script in one trip. A script cannot have parameters.
 */
export class Script implements Sender {
  #text = '';

  constructor(readonly runner: QueryRunner) {}

  async insert({ head, rows, tail }: Insert): Promise<void> {
    let [tuples, characters] = [[] as string[], 0];
    for (const row of rows) {
      const tuple = row.map(literalOf).join();
      tuples.push(tuple);
      characters += tuple.length;
      if (characters < MOST_CHARACTERS && row !== rows.at(-1)) continue;
      await this.#add(`${head}(${tuples.join('),(')})${tail}`);
      [tuples, characters] = [[], 0];
    }
  }

  /** Every `?` in the statement stands for a value. */
  execute(statement: string, values: readonly unknown[] = []): Promise<void> {
    let next = 0;
    return this.#add(statement.replaceAll('?', () => literalOf(values[next++])));
  }

  async query<Row>(statement: string, values: unknown[]): Promise<Row[]> {
    await this.send();
    return this.runner.query(statement, values) as Promise<Row[]>;
  }

  /** Runs what has been written so far. It stops at the first statement that fails. */
  async send(): Promise<void> {
    const text = this.#text;
    this.#text = '';
    await runScript(this.runner, text);
  }

  async #add(statement: string): Promise<void> {
    this.#text += `${statement};`;
    if (this.#text.length >= MOST_CHARACTERS) await this.send();
  }
}

/** In SQLite's strings only a quote has a meaning, and a NUL, which would end the script. */
function literalOf(value: unknown): string {
  if (typeof value === 'string') {
    if (value.includes('\0')) return `CAST(x'${Buffer.from(value).toString('hex')}' AS TEXT)`;
    return `'${value.includes("'") ? value.replaceAll("'", "''") : value}'`;
  }
  if (typeof value === 'number' && Number.isFinite(value)) return String(value);
  throw new TypeError(`A column holds text or a finite number, and was given this ${typeof value}.`);
}
