import { useState, type ReactNode } from 'react';
import { isProblem, type Client, type Plan } from '../../client/index.js';
import { useClient } from '../live/session.js';
import { useAction } from '../live/use-action.js';
import { useLive } from '../live/use-live.js';
import { Button } from '../ui/button.js';
import { Dialog } from '../ui/dialog.js';
import { Checkbox, TextField } from '../ui/fields.js';
import { Refusal } from '../ui/refusal.js';
import { useFirst } from '../ui/use-first.js';
import { Move } from './states.js';

const OVERRIDES = [
  { name: 'cascade', code: 'feature_in_use', label: 'Lower the features that need it too' },
  { name: 'force', code: 'changed_since', label: 'Revert it in spite of the later changes' },
] as const;

/** Each is offered only once the server has refused the request without it. */
type Overrides = Partial<Record<(typeof OVERRIDES)[number]['name'], boolean>>;

interface PlanDialogProps {
  readonly title: string;
  readonly verb: string;
  /** Differs whenever the request does. */
  readonly requestKey: string;
  readonly rehearse: (client: Client, overrides: Overrides) => Promise<Plan>;
  readonly perform: (client: Client, given: Overrides & { reason: string | undefined }) => Promise<unknown>;
  readonly onClose: () => void;
  readonly children?: ReactNode;
}

/** Shows what a request would move, kept up to date, and sends it only after that has been shown. */
export function PlanDialog({
  title,
  verb,
  requestKey,
  rehearse,
  perform,
  onClose,
  children,
}: PlanDialogProps): ReactNode {
  const client = useClient();
  const action = useAction();
  const [reason, setReason] = useState('');
  const [overrides, setOverrides] = useState<Overrides>({});
  const { data, error } = useLive({
    key: JSON.stringify([requestKey, overrides]),
    read: () => rehearse(client, overrides),
    on: ['feature.', 'policy.', 'kill-switch.', 'rollout.'],
  });
  const offered = OVERRIDES.filter(({ name, code }) => name in overrides || isProblem(error, code));
  const whyNot = error
    ? 'The request is refused as it stands.'
    : data
      ? undefined
      : 'The plan is on its way.';

  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={() =>
        action.run(() => perform(client, { ...overrides, reason: reason.trim() || undefined }).then(onClose))
      }
      action={
        <Button type="submit" look="primary" needs="operator" whyNot={whyNot} isBusy={action.isBusy}>
          {verb}
        </Button>
      }
    >
      <TextField
        label="Reason"
        placeholder="Optional, for the audit trail"
        value={reason}
        onChange={setReason}
      />
      {children}
      <div className="plan stack" role="group" aria-label="Plan" aria-live="polite">
        <h3>Plan, in order of arrival</h3>
        {error ? <Refusal error={error} /> : data && <Moves plan={data.plan} />}
      </div>
      {offered.map(({ name, label }) => (
        <Checkbox
          key={name}
          label={label}
          value={overrides[name] ?? false}
          onChange={(value) => setOverrides({ ...overrides, [name]: value })}
        />
      ))}
      <Refusal error={action.error} />
    </Dialog>
  );
}

function Moves({ plan }: Plan): ReactNode {
  const [shown, more] = useFirst(plan, 12);
  if (plan.length === 0) return <p>No feature changes its state on this server.</p>;
  return (
    <>
      <ol>
        {shown.map(({ feature, from, to }) => (
          <li key={feature} className="row spread">
            <strong>{feature}</strong>
            <Move from={from} to={to} />
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}
