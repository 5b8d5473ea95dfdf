import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { Button } from './button.js';

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly onSubmit: () => void;
  /** The button of type `submit`, which follows Cancel. */
  readonly action: ReactNode;
  readonly children: ReactNode;
}

/** A modal form, open for as long as it is rendered. The browser traps the focus and gives it back. */
export function Dialog({ title, onClose, onSubmit, action, children }: DialogProps): ReactNode {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={element} aria-labelledby={id} onCancel={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <h2 id={id}>{title}</h2>
        <div className="stack">{children}</div>
        <div className="row dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          {action}
        </div>
      </form>
    </dialog>
  );
}
