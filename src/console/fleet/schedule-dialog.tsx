import { useState, type ReactNode } from 'react';
import { useClient } from '../live/session.js';
import { ScopeFields } from '../targets/scope-fields.js';
import { EVERYONE, readScope } from '../targets/scope.js';
import { TARGETS, type Target } from '../targets/states.js';
import { Confirmation } from '../ui/confirmation.js';
import { Choice, Picker, TextField } from '../ui/fields.js';
import { localZone } from '../ui/time.js';

const KINDS = [
  ['at', 'Once'],
  ['cron', 'Repeating'],
] as const;

interface ScheduleDialogProps {
  readonly features: readonly string[];
  readonly suggested: string;
  readonly onClose: () => void;
}

const secondsOf = (minutes: string): number | undefined =>
  minutes === '' ? undefined : Number(minutes) * 60;

export function ScheduleDialog({ features, suggested, onClose }: ScheduleDialogProps): ReactNode {
  const client = useClient();
  const [feature, setFeature] = useState(suggested);
  const [target, setTarget] = useState<Target>('Active');
  const [scope, setScope] = useState(EVERYONE);
  const [kind, setKind] = useState<'at' | 'cron'>('at');
  const [texts, setTexts] = useState({
    at: '',
    cron: '',
    timeZone: localZone(),
    lasts: '',
    preload: '',
    reason: '',
  });
  const bind = (name: keyof typeof texts): { value: string; onChange: (value: string) => void } => ({
    value: texts[name],
    onChange: (value) => setTexts({ ...texts, [name]: value }),
  });

  const create = (): Promise<unknown> =>
    client.createSchedule({
      targets: { [feature]: target },
      scope: target === 'Active' ? readScope(scope) : undefined,
      [kind]: texts[kind],
      timeZone: texts.timeZone.trim(),
      durationSeconds: secondsOf(texts.lasts),
      preloadSeconds: secondsOf(texts.preload),
      reason: texts.reason.trim() || undefined,
    });

  return (
    <Confirmation title="Schedule a target" verb="Schedule it" perform={create} onClose={onClose}>
      <div className="fields">
        <Picker label="Feature" options={features} value={feature} onChange={setFeature} />
        <Picker label="Target" options={TARGETS} value={target} onChange={setTarget} />
      </div>
      {target === 'Active' && (
        <div className="fields">
          <ScopeFields value={scope} onChange={setScope} />
        </div>
      )}
      <Choice label="How often" options={KINDS} value={kind} onChange={setKind} />
      <div className="fields">
        {kind === 'at' ? (
          <TextField label="Start" type="datetime-local" required {...bind('at')} />
        ) : (
          <TextField label="Cron" placeholder="0 18 * * FRI" required {...bind('cron')} />
        )}
        <TextField label="Time zone" required {...bind('timeZone')} />
      </div>
      <div className="fields">
        <TextField
          label="Lasts (minutes)"
          placeholder="No end"
          type="number"
          min={0}
          step="any"
          {...bind('lasts')}
        />
        <TextField
          label="Load ahead (minutes)"
          placeholder="0"
          type="number"
          min={0}
          step="any"
          {...bind('preload')}
        />
      </div>
      <TextField label="Reason" placeholder="Optional, for the audit trail" {...bind('reason')} />
    </Confirmation>
  );
}
