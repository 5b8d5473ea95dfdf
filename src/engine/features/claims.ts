import type { Target } from './target-request.js';

/** A target that a schedule has set for a while. Revisions name the changes that last moved it. */
export interface Claim {
  readonly feature: string;
  /** What to go back to. */
  readonly before: Target;
  readonly beforeRevision: number;
  readonly revision: number;
  /** The claims on one feature form a stack, with the newest highest. */
  readonly height: number;
}

/** A claim that follows straight on the schedule's own, as a start does on its preload, keeps its way back. */
export function addClaims(
  own: readonly Claim[],
  added: readonly Omit<Claim, 'height'>[],
  others: readonly Claim[],
): Claim[] {
  const merged = new Map(own.map((claim) => [claim.feature, claim]));
  for (const claim of added) {
    const earlier = merged.get(claim.feature);
    const height = (stackOf(claim.feature, others).at(-1)?.height ?? 0) + 1;
    const base = earlier?.revision === claim.beforeRevision ? earlier : claim;
    merged.set(claim.feature, { ...base, revision: claim.revision, height });
  }
  return [...merged.values()];
}

/** The ended claims to go back on: those that no one has overwritten, and no other schedule has built on. */
export function claimsToUndo(
  ended: readonly Claim[],
  others: readonly Claim[],
  revisionOf: (feature: string) => number,
): Claim[] {
  return ended.filter(
    (claim) =>
      revisionOf(claim.feature) === claim.revision &&
      !others.some((other) => isBuiltOn(other, claim, others)),
  );
}

/**
 * What becomes of one of the `others` when claims end. The one above inherits the way back. The one below is
 * on top again, under the revision that put its target back.
 */
export function outlive(
  claim: Claim,
  others: readonly Claim[],
  ended: readonly Claim[],
  restored: ReadonlyMap<string, number>,
): Claim {
  const gone = ended.find(({ feature }) => feature === claim.feature);
  if (!gone) return claim;
  if (isBuiltOn(claim, gone, others))
    return { ...claim, before: gone.before, beforeRevision: gone.beforeRevision };
  const revision = restored.get(claim.feature);
  return revision !== undefined && isBuiltOn(gone, claim, others) ? { ...claim, revision } : claim;
}

function isBuiltOn(upper: Claim, lower: Claim, others: readonly Claim[]): boolean {
  return (
    upper.feature === lower.feature &&
    upper.height > lower.height &&
    upper.beforeRevision === lower.revision &&
    !stackOf(upper.feature, others).some(({ height }) => height > lower.height && height < upper.height)
  );
}

function stackOf(feature: string, claims: readonly Claim[]): Claim[] {
  return claims.filter((claim) => claim.feature === feature).sort((a, b) => a.height - b.height);
}
