import { quote, warningOf, type Problem } from '../kernel/findings.js';
import type { DeclaredName } from '../kernel/name-index.js';

export const TAGS = 'tags';

export interface DeclaredTag {
  readonly name: string;
  readonly comment: string;
}

const LONGEST_TAG = 256;
const FORBIDDEN_CHARACTER = /["'“”‘’,\p{Cc}]/u;

function flawOf(name: string): string | undefined {
  if (name.length > LONGEST_TAG) return `it is longer than ${LONGEST_TAG} characters`;
  if (FORBIDDEN_CHARACTER.test(name)) return 'it holds a quote, a comma or a control character';
  const segments = name.split('.');
  if (segments.includes('')) return 'it has an empty segment';
  return segments.some((segment) => segment !== segment.trim())
    ? 'a segment starts or ends with a space'
    : undefined;
}

/** The warning for a malformed tag, or nothing. */
export function checkTagName(name: string): Problem | undefined {
  const flaw = flawOf(name);
  return flaw === undefined
    ? undefined
    : warningOf('malformed_tag', `The tag ${quote(name)} is skipped: ${flaw}.`);
}

/** The tag and the parents that it implies. Nothing for a malformed one. */
export function declareTag({ name, comment }: DeclaredTag): DeclaredName[] {
  if (flawOf(name) !== undefined) return [];
  const parents = Array.from(name.matchAll(/\./g), ({ index }) => name.slice(0, index));
  return [
    { section: TAGS, name, comment },
    ...parents.map((parent) => ({ section: TAGS, name: parent, implied: true })),
  ];
}
