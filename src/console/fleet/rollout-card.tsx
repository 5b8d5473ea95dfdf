import { useState, type ReactNode } from 'react';
import type { Item } from '../../client/index.js';
import { useClient } from '../live/session.js';
import { useAction } from '../live/use-action.js';
import { describeScope } from '../targets/scope.js';
import { Button } from '../ui/button.js';
import { Confirmation } from '../ui/confirmation.js';
import { Icon } from '../ui/icon.js';
import { hrefOf } from '../ui/place.js';
import { Refusal } from '../ui/refusal.js';
import { Badge, Notice, type Tone } from '../ui/surfaces.js';
import { Time } from '../ui/time.js';
import { count, duration } from '../ui/words.js';
import { LandingBar } from './landing-bar.js';
import type { Member } from './members.js';

type Rollout = Item<'listRollouts'>;

const MOST_FAILURES_SHOWN = 3;

const TONES: Readonly<Record<Rollout['status'], Tone>> = {
  Pending: 'neutral',
  Running: 'info',
  Paused: 'warn',
  Halted: 'bad',
  Reverted: 'bad',
  Aborted: 'neutral',
  Done: 'good',
};

export function isInProgress({ status }: Rollout): boolean {
  return status === 'Pending' || status === 'Running' || status === 'Paused';
}

interface CardProps {
  readonly rollout: Rollout;
  /** Given while its feature is the one that is watched. */
  readonly members: readonly Member[] | undefined;
}

export function RolloutCard({ rollout, members }: CardProps): ReactNode {
  const {
    id,
    feature,
    status,
    by,
    startsAt,
    reason,
    waitingFor,
    failures,
    maxFailures,
    failedAgents,
    error,
  } = rollout;
  return (
    <li>
      <div>
        <div className="row spread">
          <a className="title" href={hrefOf(['fleet'], { feature })}>
            {feature}
          </a>
          <Badge tone={TONES[status]}>{status}</Badge>
        </div>
        <small>
          {id} · {by} · <Time at={startsAt} />
          {reason && ` · ${reason}`}
        </small>
      </div>
      <Waves rollout={rollout} members={members} />
      {isInProgress(rollout) && (
        <small>
          {waitingFor && `Waiting for ${waitingFor}. `}
          {failures} failed, of {maxFailures} allowed before it{' '}
          {rollout.onFailure === 'Halt' ? 'halts' : 'reverts'}.
        </small>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {!error && failures > 0 && (
        <Notice tone="warn">
          {failedAgents.slice(0, MOST_FAILURES_SHOWN).map((failed) => (
            <p key={failed.agent}>
              {failed.agent}: {failed.error.message}
            </p>
          ))}
          {failures > MOST_FAILURES_SHOWN && <p>and {count(failures - MOST_FAILURES_SHOWN, 'other')}</p>}
        </Notice>
      )}
      {isInProgress(rollout) && <Steering rollout={rollout} />}
    </li>
  );
}

function Waves({ rollout, members }: CardProps): ReactNode {
  const { waves, wave, status } = rollout;
  const reached = isInProgress(rollout) ? members?.filter(({ desired }) => desired === 'Active') : undefined;
  return (
    <ol className="waves" aria-label="Waves">
      {waves.map(({ scope, soakSeconds }, index) => {
        const isOver = index < wave || status === 'Done';
        const isCurrent = index === wave && !isOver && status !== 'Pending';
        return (
          <li
            key={index}
            className={isOver ? 'good' : isCurrent ? TONES[status] : undefined}
            aria-current={isCurrent ? 'step' : undefined}
          >
            <span className="wave-number">
              {isOver ? (
                <>
                  <Icon name="check" />
                  <span className="unseen">Over:</span>
                </>
              ) : (
                index + 1
              )}
            </span>
            <span>{describeScope(scope)}</span>
            <small>{soakSeconds > 0 && `soak ${duration(soakSeconds)}`}</small>
            {isCurrent && reached && reached.length > 0 && (
              <div className="wave-progress">
                <LandingBar members={reached} />
                <small className="number">
                  {reached.filter(({ mark }) => mark === 'active').length} of {reached.length} confirmed
                </small>
              </div>
            )}
          </li>
        );
      })}
    </ol>
  );
}

function Steering({ rollout: { id, feature, status } }: { rollout: Rollout }): ReactNode {
  const client = useClient();
  const { run, isBusy, error } = useAction();
  const [isAborting, setAborting] = useState(false);
  const isPaused = status === 'Paused';
  return (
    <>
      <div className="row">
        <Button
          icon={isPaused ? 'play' : 'pause'}
          needs="operator"
          isBusy={isBusy}
          onClick={() => run(() => (isPaused ? client.resumeRollout({ id }) : client.pauseRollout({ id })))}
        >
          {isPaused ? 'Resume' : 'Pause'}
        </Button>
        <Button look="danger" needs="operator" onClick={() => setAborting(true)}>
          Abort
        </Button>
      </div>
      <Refusal error={error} />
      {isAborting && (
        <Confirmation
          title={`Abort the rollout of ${feature}`}
          verb="Abort it"
          look="danger"
          perform={() => client.abortRollout({ id })}
          onClose={() => setAborting(false)}
        >
          <p>
            No further wave begins, and the agents that have it keep it. To take it back, revert its changes
            or set a lower target.
          </p>
        </Confirmation>
      )}
    </>
  );
}
