import type { ReactNode } from 'react';
import { ProblemError } from '../../client/index.js';
import { Icon } from './icon.js';

/** Why a request failed, in the server's words. It goes beside the control that sent it; children offer a way on. */
export function Refusal({ error, children }: { error: unknown; children?: ReactNode }): ReactNode {
  if (!error) return null;
  return (
    <div className="notice bad" role="alert">
      <Icon name="alert" />
      <div>
        <p>
          {error instanceof Error ? error.message : JSON.stringify(error)}{' '}
          {error instanceof ProblemError && <code>{error.code}</code>}
        </p>
        {children}
      </div>
    </div>
  );
}
