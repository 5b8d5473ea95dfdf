import { Fragment, type ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { describeScope } from '../targets/scope.js';
import { hrefOf } from '../ui/place.js';
import { duration } from '../ui/words.js';

const MOST_LINES = 12;

function linkTo(page: string, name: string, note: string): ReactNode {
  return (
    <>
      <a href={hrefOf([page, name])}>{name}</a> <span className="muted">{note}</span>
    </>
  );
}

function breakingAtSlashes(path: string): ReactNode {
  return path.split(/(?<=\/)/).flatMap((part, index) => [part, <wbr key={index} />]);
}

function factsOf(feature: Feature): [label: string, lines: readonly ReactNode[]][] {
  const { name, targetState, scope, dependencies, holders, pausers, actions, metadata } = feature;
  return [
    ['Scope', targetState === 'Active' ? [describeScope(scope)] : []],
    [
      'Needs',
      dependencies.map((need) =>
        linkTo(
          'features',
          need.name,
          `${need.activate ? 'active' : 'loaded'}${need.optional ? ', if it can' : ''}`,
        ),
      ),
    ],
    [
      'Held by',
      holders.map((holder) =>
        linkTo(holder.kind === 'world' ? 'world' : 'features', holder.name, `at ${holder.state}`),
      ),
    ],
    ['Pausers', pausers.map(({ tag, timeoutSeconds }) => `${tag}, up to ${duration(timeoutSeconds)}`)],
    ['Actions', actions.length > 0 ? [[...new Set(actions.map(({ type }) => type))].join(', ')] : []],
    ['Metadata', Object.entries(metadata).map(([key, value]) => `${key}: ${JSON.stringify(value)}`)],
    ['Version', feature.version ? [feature.version] : []],
    ['Source', [<code key="url">{breakingAtSlashes(feature.url)}</code>]],
    [
      'See also',
      [
        <span key="links" className="row">
          <a href={hrefOf(['fleet'], { feature: name })}>On the fleet</a>
          <a href={hrefOf(['events'], { q: name })}>In the events</a>
        </span>,
      ],
    ],
  ];
}

export function FeatureFacts({ feature }: { feature: Feature }): ReactNode {
  return (
    <dl className="facts">
      {factsOf(feature)
        .filter(([, lines]) => lines.length > 0)
        .map(([label, lines]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>
              {lines.slice(0, MOST_LINES).map((line, index) => (
                <div key={index}>{line}</div>
              ))}
              {lines.length > MOST_LINES && <div className="muted">and {lines.length - MOST_LINES} more</div>}
            </dd>
          </Fragment>
        ))}
    </dl>
  );
}
