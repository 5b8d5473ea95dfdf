import { refusal } from '../errors.js';

export function etagOf(revision: number | string): string {
  return `"${revision}"`;
}

/** Proxies weaken tags and shells eat quotes, so both are forgiven. */
export function namesTag(header: string, revision: number | string): boolean {
  const tags = header.split(',').map((tag) => tag.trim().replace(/^W\//, '').replaceAll('"', ''));
  return tags.includes('*') || tags.includes(String(revision));
}

export function checkIfMatch(ifMatch: string | undefined, revision: number, subject: string): void {
  if (ifMatch === undefined || namesTag(ifMatch, revision)) return;
  throw refusal(
    'precondition_failed',
    `${subject} was edited since you read it: its ETag is now ${etagOf(revision)}. Read it again.`,
  );
}
