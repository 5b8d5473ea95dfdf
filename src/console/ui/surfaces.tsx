import { useId, type ReactNode } from 'react';
import { Icon, type IconName } from './icon.js';

export type Tone = 'good' | 'info' | 'warn' | 'bad' | 'neutral';

interface Titled {
  readonly title: ReactNode;
  readonly children?: ReactNode;
}

/** A page's heading, a line of facts, and its main controls. */
export function PageHeader({ title, summary, children }: Titled & { summary?: ReactNode }): ReactNode {
  return (
    <div className="page-header">
      <h1>{title}</h1>
      <div className="summary">{summary}</div>
      <div className="row">{children}</div>
    </div>
  );
}

export function Panel({
  title,
  tools,
  className = '',
  children,
}: Titled & { tools?: ReactNode; className?: string }): ReactNode {
  const id = useId();
  return (
    <section className={`panel ${className}`} aria-labelledby={id}>
      <div className="panel-header">
        <h2 id={id}>{title}</h2>
        <div className="row">{tools}</div>
      </div>
      {children}
    </section>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/** Something true of what is on screen. For a failed request, see `Refusal`. */
export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={`notice ${tone}`}>
      <Icon name="alert" />
      <div>{children}</div>
    </div>
  );
}

/** Stands where a list would be, and says how to fill it. */
export function Empty({ icon, title, children }: Titled & { icon?: IconName }): ReactNode {
  return (
    <div className="empty">
      {icon && <Icon name={icon} />}
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <p className="empty loading" role="status">
      Loading…
    </p>
  );
}
