import { refusal } from '../errors.js';

export function etagOf(revision: number): string {
  return `"${revision}"`;
}

/** Proxies weaken tags and shells eat quotes, so both are forgiven. */
export function checkIfMatch(ifMatch: string | undefined, revision: number, subject: string): void {
  if (ifMatch === undefined) return;
  const tags = ifMatch.split(',').map((tag) => tag.trim().replace(/^W\//, '').replaceAll('"', ''));
  if (tags.includes('*') || tags.includes(String(revision))) return;
  throw refusal(
    'precondition_failed',
    `${subject} was edited since you read it: its ETag is now ${etagOf(revision)}. Read it again.`,
  );
}
