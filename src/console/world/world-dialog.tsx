import { useState, type ReactNode } from 'react';
import { useClient } from '../live/session.js';
import { useLive } from '../live/use-live.js';
import { Confirmation } from '../ui/confirmation.js';
import { Checkbox, Field, TextField } from '../ui/fields.js';
import { Refusal } from '../ui/refusal.js';

interface WorldDialogProps {
  readonly onCreated: (id: string) => void;
  readonly onClose: () => void;
}

export function WorldDialog({ onCreated, onClose }: WorldDialogProps): ReactNode {
  const client = useClient();
  const experiences = useLive({
    key: 'experiences',
    read: (api, options) => api.all('listDefinitions', { section: 'experiences' }, options),
  });
  const [id, setId] = useState('');
  const [chosen, setChosen] = useState<string>();
  const [clock, setClock] = useState<'Manual' | 'Realtime'>('Manual');
  const [durable, setDurable] = useState(true);
  const experience = chosen ?? experiences.data?.[0]?.name ?? '';

  async function create(): Promise<void> {
    const settings = { id: id.trim() || undefined, experience: experience || undefined, clock, durable };
    onCreated((await client.createWorld(settings)).id);
  }

  return (
    <Confirmation title="Make a world" verb="Make it" needs="server" perform={create} onClose={onClose}>
      <TextField label="Id" placeholder="Generated if empty" spellCheck={false} value={id} onChange={setId} />
      <div className="fields">
        <Field label="Experience" hint="The game mode, with its features.">
          <select value={experience} onChange={({ target }) => setChosen(target.value)}>
            {experiences.data?.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
            <option value="">None</option>
          </select>
        </Field>
        <Field
          label="Clock"
          hint={clock === 'Manual' ? 'It waits for you to step it.' : 'It follows the wall clock.'}
        >
          <select value={clock} onChange={({ target }) => setClock(target.value as typeof clock)}>
            <option>Manual</option>
            <option>Realtime</option>
          </select>
        </Field>
      </div>
      <Checkbox label="Store it, so that it outlasts a restart" value={durable} onChange={setDurable} />
      <Refusal error={experiences.error} />
    </Confirmation>
  );
}
