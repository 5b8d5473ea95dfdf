import type { Feature } from '../../client/index.js';
import { describeScope } from '../targets/scope.js';
import { count } from '../ui/words.js';

export function needsAttention({ error, allowed, worldErrors }: Feature): boolean {
  return error !== null || !allowed || worldErrors.length > 0;
}

/** In a line: why it is not simply at its target. */
export function noteOn(feature: Feature): string {
  const { state, targetState, error, killSwitch, allowed, worldErrors, holders, pausers, scope } = feature;
  if (killSwitch) return `Killed: ${killSwitch.reason}`;
  if (!allowed) return `Denied: ${feature.deniedReason ?? 'by the policy'}`;
  if (error) return error.message;
  if (worldErrors.length > 0) return `Failed in ${count(worldErrors.length, 'world')}`;
  if (state === 'Deactivating' && pausers.length > 0)
    return `Waiting for ${pausers.map(({ tag }) => tag).join(', ')}`;
  const [holder, ...others] = state === targetState ? [] : holders.filter((each) => each.state === state);
  if (holder) return `Held by ${holder.name}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  return scope ? `For ${describeScope(scope)}` : '';
}
