import type { ReactNode } from 'react';
import type { Role } from '../../protocol/route.js';
import { useAction } from '../live/use-action.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';
import { Refusal } from './refusal.js';

interface ConfirmationProps {
  readonly title: string;
  readonly verb: string;
  readonly look?: 'primary' | 'danger';
  /** The role that the write needs; an operator's by default. */
  readonly needs?: Role;
  readonly perform: () => Promise<unknown>;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A dialog for one write. It closes when that succeeds, and keeps what was typed when it is refused. */
export function Confirmation({
  title,
  verb,
  look = 'primary',
  needs = 'operator',
  perform,
  onClose,
  children,
}: ConfirmationProps): ReactNode {
  const { run, isBusy, error } = useAction();
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={() => run(() => perform().then(onClose))}
      action={
        <Button type="submit" look={look} needs={needs} isBusy={isBusy}>
          {verb}
        </Button>
      }
    >
      {children}
      <Refusal error={error} />
    </Dialog>
  );
}
