/** Questions about a mirrored or a predicted system. Names match in any letter case. */
import type { MirroredGrant, MirroredSystem } from './mirror-types.js';

export function satisfies(held: string, wanted: string): boolean {
  return `${held}.`.toLowerCase().startsWith(`${wanted}.`.toLowerCase());
}

/** Holding `A.B` counts as holding `A`. */
export function hasTag(system: MirroredSystem | undefined, tag: string): boolean {
  return Object.keys(system?.tags ?? {}).some((held) => satisfies(held, tag));
}

/** By its handle, or by its ability's name. */
export function grantOf(system: MirroredSystem | undefined, ability: string): MirroredGrant | undefined {
  return system?.abilities.find(
    (grant) => grant.handle === ability || grant.ability.toLowerCase() === ability.toLowerCase(),
  );
}

/** In seconds: 0 when it is ready, and null when what holds it back has no end that can be seen. */
export function cooldownAt(system: MirroredSystem | undefined, ability: string, time: number): number | null {
  const grant = grantOf(system, ability);
  if (!system || !grant) return 0;
  const isCooldown = (tag: string): boolean => grant.cooldownTags.some((each) => satisfies(tag, each));
  let unexplained = 0;
  for (const [tag, count] of Object.entries(system.tags)) if (isCooldown(tag)) unexplained += count;
  let remaining = 0;
  for (const { inhibited, tags, endsAt } of system.effects) {
    const granted = inhibited ? 0 : tags.filter(isCooldown).length;
    if (granted > 0) remaining = Math.max(remaining, (endsAt ?? Infinity) - time);
    unexplained -= granted;
  }
  return unexplained > 0 || remaining === Infinity ? null : remaining;
}
