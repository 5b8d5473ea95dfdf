import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { toneOf } from '../targets/states.js';
import { hrefOf, usePlace } from '../ui/place.js';
import { Panel } from '../ui/surfaces.js';
import { ARROWHEAD, chooseNodes, draw, NODE, type Needing } from './graph-layout.js';

export function DependencyGraph({
  features,
  selected,
}: {
  features: readonly Feature[];
  selected: string | undefined;
}): ReactNode {
  const query = Object.fromEntries(usePlace().query);
  // As text, so that it is laid out again only when its shape changes, and not for each new state.
  const shape = JSON.stringify(chooseNodes(features, selected));
  const { width, height, nodes, edges } = useMemo(() => draw(JSON.parse(shape) as Needing[]), [shape]);
  const states = new Map(features.map(({ name, state }) => [name, state]));
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [box, node] = [frame.current, nodes.find(({ name }) => name === selected)];
    if (box && node)
      box.scrollTo(
        node.x + (NODE.width - box.clientWidth) / 2,
        node.y + (NODE.height - box.clientHeight) / 2,
      );
  }, [nodes, selected]);
  if (nodes.length === 0) return null;

  const isPartial = nodes.length < features.length;
  const legend = (
    <small className="row legend">
      <span className="line activates">needs it active</span>
      <span className="line">needs it loaded</span>
      <span className="line optional">optional</span>
    </small>
  );
  return (
    <Panel
      title={isPartial ? `Dependencies around ${selected}` : 'Dependencies'}
      tools={legend}
      className="graph-panel"
    >
      <div className={isPartial ? 'graph partial' : 'graph'} ref={frame}>
        <div style={{ width, height }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker
              id="arrowhead"
              viewBox="0 0 8 8"
              refX="0.5"
              refY="4"
              markerWidth={ARROWHEAD}
              markerHeight={ARROWHEAD}
              markerUnits="userSpaceOnUse"
              orient="180"
            >
              <polygon points="0,0 8,4 0,8" />
            </marker>
            {edges.map(({ from, to, path, activate, optional }, index) => (
              <path
                key={index}
                d={path}
                markerEnd="url(#arrowhead)"
                className={[
                  activate && 'activates',
                  optional && 'optional',
                  (from === selected || to === selected) && 'near',
                ]
                  .filter(Boolean)
                  .join(' ')}
              />
            ))}
          </svg>
          {nodes.map(({ name, x, y }) => (
            <a
              key={name}
              href={hrefOf(['features', name], query)}
              title={name}
              aria-current={name === selected || undefined}
              style={{ left: x, top: y, ...NODE }}
            >
              <strong>{name}</strong>
              <small className={`dotted ${toneOf(states.get(name) ?? 'UnknownStatus')}`}>
                {states.get(name)}
              </small>
            </a>
          ))}
        </div>
      </div>
    </Panel>
  );
}
