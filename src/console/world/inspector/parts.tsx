/** What the inspector's tabs share. */
import type { ReactNode } from 'react';
import { hrefOf, usePlace } from '../../ui/place.js';

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="inspected" role="group" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function ActorLink({ world, id }: { world: string; id: string }): ReactNode {
  const tab = usePlace().query.get('tab') ?? undefined;
  return <a href={hrefOf(['world'], { id: world, actor: id, tab })}>{id}</a>;
}

export interface Origin {
  readonly feature?: string | undefined;
  readonly experience?: string | undefined;
  readonly request?: string | undefined;
}

/** Whose action it was, or else which request. */
export function Author({ origin: { feature, experience, request } }: { origin: Origin }): ReactNode {
  if (feature === undefined) return experience ? `the experience ${experience}` : `the request ${request}`;
  return (
    <>
      the feature <a href={hrefOf(['features', feature])}>{feature}</a>
    </>
  );
}

export function inWords(parts: readonly ReactNode[]): ReactNode {
  return parts.map((part, index) => (
    <span key={index}>
      {index > 0 && (index === parts.length - 1 ? ' and ' : ', ')}
      {part}
    </span>
  ));
}
