import type { ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { TARGETS, toneOf, type Target } from '../targets/states.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/surfaces.js';
import { positionOf, RUNGS } from './rungs.js';

/** How far a feature has climbed, the step that it is on or that failed, and where it is meant to be. */
export function Ladder({ feature, onAim }: { feature: Feature; onAim: (target: Target) => void }): ReactNode {
  const { reached, step } = positionOf(feature.state);
  const restsAt = RUNGS[reached - 1]?.state ?? 'UnknownStatus';
  return (
    <ol className="ladder" aria-label="State ladder">
      {RUNGS.map(({ state, up, down }, index) => {
        const current = index === reached ? step : undefined;
        const isHere = step ? current !== undefined : index === reached - 1;
        const steps =
          current && down.includes(current)
            ? down
            : up.filter((each) => each !== 'Downloading' || feature.bundle);
        const target = TARGETS.find((each) => each === state);
        return (
          <li
            key={state}
            className={
              current
                ? `reached ${toneOf(feature.state)}`
                : index < reached
                  ? `reached ${toneOf(restsAt)}`
                  : undefined
            }
            aria-current={isHere ? 'step' : undefined}
          >
            <div>
              <strong>{state}</strong>
              <small>
                {steps.map((each) =>
                  each === current ? (
                    <mark key={each}>
                      {each}
                      {feature.error && ' failed'}
                    </mark>
                  ) : (
                    <span key={each}>{each}</span>
                  ),
                )}
              </small>
            </div>
            <span className="row">
              {state === feature.targetState ? (
                <span className="badge aim">Target</span>
              ) : (
                target && (
                  <Button
                    look="quiet"
                    needs="operator"
                    aria-label={`Set the target to ${target}`}
                    onClick={() => onAim(target)}
                  >
                    Set
                  </Button>
                )
              )}
            </span>
            {isHere && feature.error && (
              <Notice tone="bad">
                <p>
                  {feature.error.message} <code>{feature.error.code}</code>
                </p>
              </Notice>
            )}
          </li>
        );
      })}
    </ol>
  );
}
