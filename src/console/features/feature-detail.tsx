import { useState, type ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { StateBadge, TARGETS, type Target } from '../targets/states.js';
import { Button } from '../ui/button.js';
import { goTo } from '../ui/place.js';
import { Notice, Panel } from '../ui/surfaces.js';
import { Time } from '../ui/time.js';
import { useFirst } from '../ui/use-first.js';
import { FeatureFacts } from './feature-facts.js';
import { KillSwitch } from './kill-switch.js';
import { Ladder } from './ladder.js';
import { TargetDialog } from './target-dialog.js';

export function FeatureDetail({ feature }: { feature: Feature }): ReactNode {
  const { name, friendlyName, description, state, targetState, error } = feature;
  const [aim, setAim] = useState<Target>();
  const isOn = targetState === 'Active';
  const retry = error && TARGETS.find((each) => each === targetState);
  const tools = (
    <>
      <StateBadge state={state} />
      {/* It shows only where this panel replaces the list, and there it takes over the focus. */}
      <span className="back">
        <Button
          autoFocus
          look="quiet"
          icon="close"
          aria-label="Back to the list"
          onClick={() => goTo(['features'])}
        />
      </span>
    </>
  );
  return (
    <Panel title={name} tools={tools} className="detail">
      <div className="stack padded">
        {(friendlyName !== name || description) && (
          <p className="muted">
            {friendlyName !== name && <strong>{friendlyName}</strong>}
            {description}
          </p>
        )}
        <Troubles feature={feature} />
        <div className="row">
          <Button
            look={isOn ? 'plain' : 'primary'}
            needs="operator"
            onClick={() => setAim(isOn ? 'Loaded' : 'Active')}
          >
            {isOn ? 'Deactivate' : 'Activate'}
          </Button>
          {retry && (
            <Button needs="operator" onClick={() => setAim(retry)}>
              Retry
            </Button>
          )}
          {isOn && !retry && (
            <Button needs="operator" onClick={() => setAim('Active')}>
              Change the scope
            </Button>
          )}
          <KillSwitch feature={feature} />
        </div>
      </div>
      <Ladder feature={feature} onAim={setAim} />
      <FeatureFacts feature={feature} />
      {aim && <TargetDialog feature={feature} target={aim} onClose={() => setAim(undefined)} />}
    </Panel>
  );
}

function Troubles({ feature }: { feature: Feature }): ReactNode {
  const { killSwitch, allowed, deniedReason, worldErrors, warnings } = feature;
  const [shown, more] = useFirst(
    [
      ...worldErrors.map(({ world, error }) => ({
        tone: 'bad' as const,
        text: `In the world ${world}: ${error.message}`,
      })),
      ...warnings.map((text) => ({ tone: 'warn' as const, text })),
    ],
    3,
  );
  return (
    <>
      {killSwitch ? (
        <Notice tone="bad">
          <p>
            Killed by {killSwitch.by} at <Time at={killSwitch.at} />: {killSwitch.reason}
          </p>
        </Notice>
      ) : (
        !allowed && <Notice tone="bad">Denied: {deniedReason}</Notice>
      )}
      {shown.map(({ tone, text }, index) => (
        <Notice key={index} tone={tone}>
          {text}
        </Notice>
      ))}
      {more}
    </>
  );
}
