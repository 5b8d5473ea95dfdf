import { useState, type ReactNode } from 'react';
import { Checkbox, Field } from '../ui/fields.js';
import { Refusal } from '../ui/refusal.js';
import { Brand } from './brand.js';

interface KeyPromptProps {
  readonly error: unknown;
  readonly onSubmit: (key: string, isRemembered: boolean) => void;
}

export function KeyPrompt({ error, onSubmit }: KeyPromptProps): ReactNode {
  const [key, setKey] = useState('');
  const [isRemembered, setRemembered] = useState(false);
  return (
    <main className="gate">
      <form
        className="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit(key.trim(), isRemembered);
        }}
      >
        <Brand />
        <h1>This server needs a key</h1>
        <Field label="API key" hint="The one in GAMEPLANE_ADMIN_KEY, or one that an admin made for you.">
          <input
            type="password"
            autoComplete="off"
            autoFocus
            required
            value={key}
            onChange={({ target }) => setKey(target.value)}
          />
        </Field>
        <Checkbox label="Remember it in this browser" value={isRemembered} onChange={setRemembered} />
        <Refusal error={error} />
        <button type="submit" className="button primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
