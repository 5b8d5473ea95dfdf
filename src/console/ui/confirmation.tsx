import type { ReactNode } from 'react';
import { useAction } from '../live/use-action.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';
import { Refusal } from './refusal.js';

interface ConfirmationProps {
  readonly title: string;
  readonly verb: string;
  readonly look?: 'primary' | 'danger';
  readonly perform: () => Promise<unknown>;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A dialog for one write by an operator. It closes when that succeeds, and keeps what was typed when it is refused. */
export function Confirmation({
  title,
  verb,
  look = 'primary',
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
        <Button type="submit" look={look} needs="operator" isBusy={isBusy}>
          {verb}
        </Button>
      }
    >
      {children}
      <Refusal error={error} />
    </Dialog>
  );
}
