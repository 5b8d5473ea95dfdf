import { foldName } from './names.js';

/** The feature that added something, or null for what is always there: stock and the project's own. */
export type Owner = string | null;

export function isSameOwner(first: Owner, second: Owner): boolean {
  return first === null || second === null ? first === second : foldName(first) === foldName(second);
}
