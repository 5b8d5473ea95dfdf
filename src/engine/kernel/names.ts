import { distance } from 'fastest-levenshtein';

const LONGEST_NAME_TO_MATCH = 256;

/** Names match in any letter case, so they are compared and keyed in this form. */
export function foldName(name: string): string {
  return name.toLowerCase();
}

/** Orders names the same way in every locale. */
export function compareNames(first: string, second: string): number {
  return compareText(foldName(first), foldName(second)) || compareText(first, second);
}

export function compareText(first: string, second: string): number {
  return first < second ? -1 : Number(first > second);
}

/** ` Did you mean "X"?` for the nearest of `known`, or nothing when none is near. */
export function didYouMean(name: string, known: Iterable<string>): string {
  if (name.length > LONGEST_NAME_TO_MATCH) return '';
  const folded = foldName(name);
  let nearest: string | undefined;
  let limit = Math.max(2, Math.floor(name.length / 3));
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) > limit) continue;
    const edits = distance(folded, foldName(candidate));
    if (edits <= limit) [nearest, limit] = [candidate, edits - 1];
  }
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}
