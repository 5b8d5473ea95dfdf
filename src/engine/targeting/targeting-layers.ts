import { TargetingRequests } from './requests.js';
import type { SearchLayers } from './search.js';
import { Searches } from './searches.js';
import { Targets } from './targets.js';

export interface TargetingLayers extends SearchLayers {
  readonly searches: Searches;
  readonly targeting: TargetingRequests;
  readonly targets: Targets;
}

export function addTargetingLayers<Lower extends SearchLayers>(lower: Lower): Lower & TargetingLayers {
  const searches = new Searches(lower);
  return {
    ...lower,
    searches,
    targeting: new TargetingRequests(lower, searches),
    targets: new Targets(lower, searches),
  };
}
