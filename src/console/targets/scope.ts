import type { Feature } from '../../client/index.js';

export type Scope = Feature['scope'];

/** A scope as it is typed: `region=eu|us, ring=canary`, and a number. */
export interface ScopeDraft {
  readonly labels: string;
  readonly percent: string;
}

export const EVERYONE: ScopeDraft = { labels: '', percent: '' };

export function draftOf(scope: Scope): ScopeDraft {
  const pairs = Object.entries(scope?.labels ?? {}).map(([name, values]) => `${name}=${values.join('|')}`);
  return { labels: pairs.join(', '), percent: String(scope?.percent ?? '') };
}

/** Throws on what it cannot read, since skipping a label would widen the scope. The server checks the rest. */
export function readScope(draft: ScopeDraft): Scope {
  const labels = new Map<string, string[]>();
  for (const pair of draft.labels.split(',').filter((each) => each.trim())) {
    const [, name, values] = /^\s*([^=]*[^=\s])\s*=([^=]+)$/.exec(pair) ?? [];
    if (!name || !values?.trim())
      throw new Error(`"${pair.trim()}" is not a label. Write them as region=eu|us, ring=canary.`);
    labels.set(name, [...(labels.get(name) ?? []), ...values.split('|').map((value) => value.trim())]);
  }
  const percent = draft.percent.trim();
  if (!Number.isFinite(Number(percent)))
    throw new Error(`"${percent}" is not a percentage. Write a number from 0 to 100.`);
  if (labels.size === 0 && !percent) return null;
  return {
    ...(labels.size > 0 && { labels: Object.fromEntries(labels) }),
    ...(percent && { percent: Number(percent) }),
  };
}

export function describeScope(scope: Scope): string {
  if (scope?.anyOf) return scope.anyOf.map(describeScope).join(' or ');
  const { labels, percent } = draftOf(scope);
  return percent ? `${percent}% of ${labels || 'everyone'}` : labels || 'everyone';
}
