import { useState, type ReactNode } from 'react';
import { useClient } from '../live/session.js';
import { ScopeFields } from '../targets/scope-fields.js';
import { readScope, type ScopeDraft } from '../targets/scope.js';
import { Button } from '../ui/button.js';
import { Confirmation } from '../ui/confirmation.js';
import { Picker, TextField } from '../ui/fields.js';
import { setQuery } from '../ui/place.js';
import { localZone } from '../ui/time.js';

interface WaveDraft extends ScopeDraft {
  readonly soak: string;
}

const LAST_WAVE: WaveDraft = { labels: '', percent: '', soak: '0' };
const USUAL_WAVES: readonly WaveDraft[] = [
  { labels: '', percent: '10', soak: '10' },
  { labels: '', percent: '50', soak: '10' },
  LAST_WAVE,
];

interface RolloutDialogProps {
  readonly features: readonly string[];
  readonly suggested: string;
  readonly onClose: () => void;
}

export function RolloutDialog({ features, suggested, onClose }: RolloutDialogProps): ReactNode {
  const client = useClient();
  const [feature, setFeature] = useState(suggested);
  const [waves, setWaves] = useState(USUAL_WAVES);
  const [maxFailures, setMaxFailures] = useState('0');
  const [onFailure, setOnFailure] = useState<'Halt' | 'Revert'>('Halt');
  const [at, setAt] = useState('');
  const [reason, setReason] = useState('');

  async function create(): Promise<void> {
    await client.createRollout({
      feature,
      waves: waves.map((wave) => ({ scope: readScope(wave), soakSeconds: Number(wave.soak) })),
      maxFailures: Number(maxFailures),
      onFailure,
      reason: reason.trim() || undefined,
      ...(at && { at, timeZone: localZone() }),
    });
    setQuery({ feature });
  }

  return (
    <Confirmation title="Roll a feature out" verb="Start the rollout" perform={create} onClose={onClose}>
      <div className="fields">
        <Picker label="Feature" options={features} value={feature} onChange={setFeature} />
        <TextField label="Reason" placeholder="Optional" value={reason} onChange={setReason} />
      </div>
      <div className="wave-drafts stack">
        {waves.map((wave, index) => (
          <div key={index} className="wave-draft" role="group" aria-label={`Wave ${index + 1}`}>
            <span className="wave-number">{index + 1}</span>
            <ScopeFields
              value={wave}
              onChange={(scope) => setWaves(waves.with(index, { ...wave, ...scope }))}
            />
            <TextField
              label="Soak (s)"
              type="number"
              min={0}
              step="any"
              value={wave.soak}
              onChange={(soak) => setWaves(waves.with(index, { ...wave, soak }))}
            />
            {waves.length > 1 && (
              <Button
                look="quiet"
                icon="close"
                aria-label={`Remove wave ${index + 1}`}
                onClick={() => setWaves(waves.toSpliced(index, 1))}
              />
            )}
          </div>
        ))}
        <div className="row spread">
          <small>Waves add up. One with no agents waits for some.</small>
          <Button look="quiet" icon="plus" onClick={() => setWaves([...waves, LAST_WAVE])}>
            Add a wave
          </Button>
        </div>
      </div>
      <div className="fields">
        <TextField
          label="Failures allowed"
          type="number"
          min={0}
          value={maxFailures}
          onChange={setMaxFailures}
        />
        <Picker label="Past that" options={['Halt', 'Revert']} value={onFailure} onChange={setOnFailure} />
      </div>
      <TextField
        label="Start"
        hint={`In ${localZone()}. Leave it empty to start now.`}
        type="datetime-local"
        value={at}
        onChange={setAt}
      />
    </Confirmation>
  );
}
