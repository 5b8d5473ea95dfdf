import type { Target } from './target-request.js';

/** A target that a schedule has set for a while. Revisions name the changes that last moved it. */
export interface Claim {
  readonly feature: string;
  /** What to go back to. */
  readonly before: Target;
  readonly beforeRevision: number;
  readonly revision: number;
}

/** A claim that follows straight on the schedule's own, as a start does on its preload, keeps its way back. */
export function addClaims(claims: readonly Claim[], added: readonly Claim[]): Claim[] {
  const merged = new Map(claims.map((claim) => [claim.feature, claim]));
  for (const claim of added) {
    const earlier = merged.get(claim.feature);
    merged.set(
      claim.feature,
      earlier && isBuiltOn(claim, earlier) ? { ...earlier, revision: claim.revision } : claim,
    );
  }
  return [...merged.values()];
}

/** The ended claims to go back on: those that no one has overwritten, and no open window has taken over. */
export function claimsToUndo(
  ended: readonly Claim[],
  open: readonly Claim[],
  revisionOf: (feature: string) => number,
): Claim[] {
  return ended.filter(
    (claim) => revisionOf(claim.feature) === claim.revision && !open.some((other) => isBuiltOn(other, claim)),
  );
}

/** Another schedule's claim, once the `ended` ones are gone and the change `revision` has put back those `undone`. */
export function outlive(
  claim: Claim,
  ended: readonly Claim[],
  undone: readonly Claim[],
  revision: number | undefined,
): Claim {
  if (undone.some((above) => isBuiltOn(above, claim)))
    return { ...claim, revision: revision ?? claim.revision };
  const below = ended.find((each) => isBuiltOn(claim, each));
  return below ? { ...claim, before: below.before, beforeRevision: below.beforeRevision } : claim;
}

function isBuiltOn(upper: Claim, lower: Claim): boolean {
  return upper.feature === lower.feature && upper.beforeRevision === lower.revision;
}
