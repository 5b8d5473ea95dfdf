import type { ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { Icon } from '../ui/icon.js';
import { Badge, type Tone } from '../ui/surfaces.js';

export type State = Feature['state'];

/** The states that a request may name, lowest first. */
export const TARGETS = ['Installed', 'Registered', 'Loaded', 'Active'] as const;

export type Target = (typeof TARGETS)[number];

export function toneOf(state: State): Tone {
  if (state.startsWith('Error')) return 'bad';
  if (state.includes('ing')) return 'warn';
  if (state === 'Active') return 'good';
  return state === 'Loaded' ? 'info' : 'neutral';
}

export function StateBadge({ state }: { state: State }): ReactNode {
  return <Badge tone={toneOf(state)}>{state}</Badge>;
}

export function Move({ from, to }: { from: State | undefined; to: State }): ReactNode {
  return (
    <span className="move">
      {from && from !== to && (
        <>
          <span className="muted">{from}</span>
          <Icon name="arrow" />
          <span className="unseen">to</span>
        </>
      )}
      <StateBadge state={to} />
    </span>
  );
}
