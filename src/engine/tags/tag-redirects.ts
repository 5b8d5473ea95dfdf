import { NameMap } from '../kernel/name-map.js';

export interface TagRedirect {
  readonly from: string;
  readonly to: string;
}

export interface ResolvedRedirects<Redirect> {
  /** Each old name, with the name at the end of its chain. */
  readonly targets: NameMap<string>;
  /** Those that lead into a loop, and so nowhere. */
  readonly looping: readonly Redirect[];
}

/** Follows each chain once. Of two redirects from one name, the first counts. */
export function resolveRedirects<Redirect extends TagRedirect>(
  redirects: readonly Redirect[],
): ResolvedRedirects<Redirect> {
  const steps = new NameMap(redirects.toReversed().map((redirect) => [redirect.from, redirect]));
  const targets = new NameMap<string>();
  const looping: Redirect[] = [];
  const visited = new Set<Redirect>();
  for (const { from } of redirects) {
    const chain: Redirect[] = [];
    let end = from;
    for (let step = steps.get(end); step !== undefined && !visited.has(step); step = steps.get(end)) {
      visited.add(step);
      chain.push(step);
      end = step.to;
    }
    const target = steps.has(end) ? targets.get(end) : end;
    for (const step of chain) {
      if (target === undefined) looping.push(step);
      else targets.set(step.from, target);
    }
  }
  return { targets, looping };
}
