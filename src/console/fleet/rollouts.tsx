import { useState, type ReactNode } from 'react';
import type { Item } from '../../client/index.js';
import { Button } from '../ui/button.js';
import { Empty, Panel } from '../ui/surfaces.js';
import { useFirst } from '../ui/use-first.js';
import type { Member } from './members.js';
import { isInProgress, RolloutCard } from './rollout-card.js';
import { RolloutDialog } from './rollout-dialog.js';

interface RolloutsProps {
  readonly rollouts: readonly Item<'listRollouts'>[];
  readonly features: readonly string[];
  readonly watched: string | undefined;
  /** As they stand on the watched feature. */
  readonly members: readonly Member[];
}

export function Rollouts({ rollouts, features, watched, members }: RolloutsProps): ReactNode {
  const [isCreating, setCreating] = useState(false);
  const [shown, more] = useFirst(
    rollouts.toSorted((first, second) => Number(isInProgress(second)) - Number(isInProgress(first))),
    3,
  );
  const tools = (
    <Button
      look="primary"
      icon="plus"
      needs="operator"
      whyNot={watched ? undefined : 'The project has no features.'}
      onClick={() => setCreating(true)}
    >
      New rollout
    </Button>
  );
  return (
    <Panel title="Rollouts" tools={tools}>
      {rollouts.length === 0 && (
        <Empty title="No rollouts yet">
          A rollout activates a feature wave by wave, and stops when agents fail.
        </Empty>
      )}
      <ul className="items">
        {shown.map((rollout) => (
          <RolloutCard
            key={rollout.id}
            rollout={rollout}
            members={rollout.feature === watched ? members : undefined}
          />
        ))}
      </ul>
      {more}
      {isCreating && watched && (
        <RolloutDialog features={features} suggested={watched} onClose={() => setCreating(false)} />
      )}
    </Panel>
  );
}
