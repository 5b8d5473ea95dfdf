import type { WorldSettings } from './header.js';
import type { TypedEntry } from './markers.js';

/** A world, as a project's code may look at it. */
export interface WorldReader {
  readonly id: string;
  /** In seconds. */
  readonly time: number;
  readonly settings: WorldSettings;
  /** Answers a query such as `{ type: 'getActor', actor }` with a copy, or throws its refusal. */
  read(query: TypedEntry): unknown;
}

/** A world, as a project's code may change it. */
export interface ScriptWorld extends WorldReader {
  /** From the world's seeded generator, in [0, 1). */
  random(): number;
  /** Runs a command and gives its value, or throws its refusal. Its consequences follow once the caller returns. */
  run(command: TypedEntry): unknown;
}

/** Thrown into a project's code when the work budget is spent. It ends that call, and is no fault of the world. */
export class BudgetSpent extends Error {}

export function runScript(script: () => void): void {
  try {
    script();
  } catch (thrown) {
    if (!(thrown instanceof BudgetSpent)) throw thrown;
  }
}
