import * as z from 'zod';
import { digest } from '../kernel/digest.js';
import { compareText, foldName } from '../kernel/names.js';
import { namedRecord } from '../kernel/schemas.js';

const MOST_LABELS = 100;
const MOST_VALUES = 1000;
export const MOST_CHOICES = 100;

const labelValueSchema = z.string().max(256);

const selectorSchema = z.strictObject({
  labels: namedRecord(
    z.union(
      [labelValueSchema.transform((value) => [value]), z.array(labelValueSchema).min(1).max(MOST_VALUES)],
      {
        error: 'Expected a text, or a list of one or more texts.',
      },
    ),
  )
    .refine((labels) => Object.keys(labels).length <= MOST_LABELS, `At most ${MOST_LABELS} labels.`)
    .optional()
    .describe('A member has every one of these labels, each with one of its values.'),
  percent: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .describe('The share of those that is in. Widening it never drops a member.'),
});

export const scopeRequestSchema = selectorSchema
  .extend({
    anyOf: z
      .array(selectorSchema)
      .min(1)
      .max(MOST_CHOICES)
      .optional()
      .describe(
        "In place of `labels` and `percent`: a member is in one of these. A rollout's waves add up so.",
      ),
  })
  .refine(
    ({ labels, percent, anyOf }) => !anyOf || (!labels && percent === undefined),
    'Give either anyOf, or labels and percent.',
  );

export type Scope = z.output<typeof scopeRequestSchema>;
type Selector = z.output<typeof selectorSchema>;

/** A world, an agent or an OpenFeature context. */
export interface Member {
  /** Without one it is in no percentage short of 100. */
  readonly id: string | undefined;
  readonly labels: Readonly<Record<string, string>>;
}

/** Null stands for everywhere. */
export function isInScope(scope: Scope | null, feature: string, member: Member): boolean {
  if (!scope) return true;
  return scope.anyOf
    ? scope.anyOf.some((each) => selects(each, feature, member))
    : selects(scope, feature, member);
}

/** A member's place from 0 up to 100. Stored scopes rely on it, so it must never change. */
export function percentileOf(feature: string, id: string): number {
  return (Number.parseInt(digest([id, foldName(feature)]).slice(8), 16) / 2 ** 32) * 100;
}

export function normaliseScope(scope: Scope | null | undefined): Scope | null {
  return scope && !choicesOf(scope).some(isUnconditional) ? scope : null;
}

/** Whoever is in any of these, in as few choices as comparing their labels allows. */
export function uniteScopes(scopes: readonly (Scope | null)[]): Scope | null {
  const widest = new Map<string, Selector>();
  for (const choice of scopes.flatMap((scope) => choicesOf(scope ?? {}))) {
    const rival = widest.get(labelsKey(choice));
    if (!rival || (choice.percent ?? 100) > (rival.percent ?? 100)) widest.set(labelsKey(choice), choice);
  }
  const anyOf = [...widest.values()];
  return normaliseScope(anyOf.length === 1 ? anyOf[0] : { anyOf });
}

export function areSameScope(first: Scope | null, second: Scope | null): boolean {
  const keyOf = (scope: Scope | null): string =>
    choicesOf(scope ?? {})
      .map((choice) => `${labelsKey(choice)} ${choice.percent}`)
      .sort(compareText)
      .join();
  return keyOf(first) === keyOf(second);
}

function selects({ labels = {}, percent = 100 }: Selector, feature: string, member: Member): boolean {
  for (const [label, values] of Object.entries(labels)) {
    const value = member.labels[label];
    if (value === undefined || !values.includes(value)) return false;
  }
  return percent === 100 || (member.id !== undefined && percentileOf(feature, member.id) < percent);
}

function choicesOf(scope: Scope): readonly Selector[] {
  return scope.anyOf ?? [scope];
}

function isUnconditional({ labels = {}, percent }: Selector): boolean {
  return percent === undefined && Object.keys(labels).length === 0;
}

function labelsKey({ labels = {} }: Selector): string {
  const entries = Object.entries(labels).map(([label, values]) => JSON.stringify([label, values.toSorted()]));
  return entries.sort(compareText).join();
}
