import type { ReactNode } from 'react';
import { tally, type Member } from './members.js';

export function describeTally(members: readonly Member[]): string {
  return tally(members)
    .map(([mark, amount]) => `${amount} ${mark}`)
    .join(', ');
}

export function LandingBar({ members }: { members: readonly Member[] }): ReactNode {
  // What is not meant to be active is the empty end of the bar.
  const parts = tally(members).sort(
    ([first], [second]) => Number(first === 'inactive') - Number(second === 'inactive'),
  );
  return (
    <div className="landing-bar" role="img" aria-label={describeTally(members)}>
      {parts.map(([mark, amount]) => (
        <span key={mark} data-mark={mark} style={{ flexGrow: amount }} />
      ))}
    </div>
  );
}
