/** Each attribute of a set is declared here, by its own name. */
export const ATTRIBUTES = 'attributes';

export type Party = 'source' | 'target';

/** All that a formula can read. */
export interface FormulaScope {
  readonly level: number;
  readonly stacks: number;
  /** The current value, or 0 when that party lacks it. */
  attribute(party: Party, name: string): number;
  hasTag(party: Party, tag: string): boolean;
  /** Without a fallback, a missing value spoils the whole evaluation. */
  setByCaller(tag: string, fallback?: number): number;
  variable(name: string): number;
  random(): number;
}
