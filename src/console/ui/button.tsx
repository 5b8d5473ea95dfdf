import { useState, type ComponentProps, type MouseEvent, type ReactNode } from 'react';
import type { Role } from '../../protocol/route.js';
import { useObstacle } from '../live/session.js';
import { Icon, type IconName } from './icon.js';

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'disabled' | 'className'> {
  readonly look?: 'plain' | 'primary' | 'danger' | 'quiet';
  readonly icon?: IconName;
  /** The role that its request needs. It is disabled for a lesser one, and while the connection is lost. */
  readonly needs?: Role;
  /** Any other reason why it cannot be used. */
  readonly whyNot?: string | undefined;
  readonly isBusy?: boolean;
}

/** A disabled one keeps its place in the tab order, and says why when it is pointed at or pressed. */
export function Button({
  look = 'plain',
  icon,
  needs,
  whyNot,
  isBusy,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  const obstacle = useObstacle(needs) ?? whyNot;
  const [isExplaining, setExplaining] = useState(false);

  function press(event: MouseEvent<HTMLButtonElement>): void {
    if (obstacle || isBusy) event.preventDefault();
    else onClick?.(event);
    setExplaining(Boolean(obstacle));
  }

  return (
    <>
      <button
        type="button"
        {...rest}
        className={`button ${look}`}
        aria-disabled={obstacle ? true : undefined}
        aria-busy={isBusy}
        title={obstacle ?? rest.title ?? rest['aria-label']}
        onClick={press}
        onBlur={() => setExplaining(false)}
      >
        {icon && <Icon name={icon} />}
        {children}
      </button>
      {isExplaining && obstacle && (
        <span className="obstacle" role="status">
          <Icon name="lock" />
          {obstacle}
        </span>
      )}
    </>
  );
}
