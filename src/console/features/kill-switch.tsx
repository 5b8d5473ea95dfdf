import { useState, type ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { useClient } from '../live/session.js';
import { Button } from '../ui/button.js';
import { Confirmation } from '../ui/confirmation.js';
import { Checkbox, TextField } from '../ui/fields.js';

/** Throws the switch, or lifts it. Each takes a second step. */
export function KillSwitch({ feature }: { feature: Feature }): ReactNode {
  const [asking, setAsking] = useState<'kill' | 'lift'>();
  const close = (): void => setAsking(undefined);
  const isKilled = feature.killSwitch !== null;
  return (
    <>
      <Button
        look={isKilled ? 'plain' : 'danger'}
        icon="power"
        needs="operator"
        onClick={() => setAsking(isKilled ? 'lift' : 'kill')}
      >
        {isKilled ? 'Lift the kill switch' : 'Kill switch'}
      </Button>
      {asking === 'kill' && <KillDialog name={feature.name} onClose={close} />}
      {asking === 'lift' && <LiftDialog feature={feature} onClose={close} />}
    </>
  );
}

function KillDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const client = useClient();
  const [reason, setReason] = useState('');
  const [unload, setUnload] = useState(false);
  return (
    <Confirmation
      title={`Switch ${name} off everywhere`}
      onClose={onClose}
      perform={() => client.putKillSwitch({ name, reason, unload })}
      verb="Switch it off"
      look="danger"
    >
      <p>
        It goes down at once with all that needs it, past holders, pausers, schedules and rollouts. It stays
        down until someone lifts the switch.
      </p>
      <TextField
        label="Reason"
        hint="Shown to whoever is refused."
        required
        value={reason}
        onChange={setReason}
      />
      <Checkbox
        label="Have agents unload it too, which can crash a running match"
        value={unload}
        onChange={setUnload}
      />
    </Confirmation>
  );
}

function LiftDialog({
  feature: { name, targetState },
  onClose,
}: {
  feature: Feature;
  onClose: () => void;
}): ReactNode {
  const client = useClient();
  return (
    <Confirmation
      title={`Lift the kill switch of ${name}`}
      onClose={onClose}
      perform={() => client.deleteKillSwitch({ name, wait: 0 })}
      verb="Lift it"
    >
      <p>
        It climbs back to its target, <strong>{targetState}</strong>, and so does all that needs it.
      </p>
    </Confirmation>
  );
}
