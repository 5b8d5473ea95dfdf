import './features.css';
import type { ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { useLive } from '../live/use-live.js';
import { Fetched } from '../ui/fetched.js';
import { hrefOf, usePlace } from '../ui/place.js';
import { Empty, PageHeader } from '../ui/surfaces.js';
import { count } from '../ui/words.js';
import { DependencyGraph } from './dependency-graph.js';
import { FeatureDetail } from './feature-detail.js';
import { FeatureTable } from './feature-table.js';
import { needsAttention } from './standing.js';

export default function FeaturesPage(): ReactNode {
  const live = useLive({
    key: 'features',
    read: (client, options) => client.all('listFeatures', {}, options),
    on: ['feature.', 'observer.pause', 'kill-switch.', 'policy.', 'bundle.', 'project.', 'change.'],
    // A world's holds and errors have no event on the control stream.
    pollMs: 5000,
  });
  return (
    <>
      <PageHeader title="Features" summary={live.data && <Summary features={live.data} />} />
      <Fetched live={live}>{(features) => <Features features={features} />}</Fetched>
    </>
  );
}

function Summary({ features }: { features: readonly Feature[] }): ReactNode {
  const troubled = features.filter(needsAttention).length;
  return (
    <>
      <span>{count(features.length, 'feature')}</span>
      <span className="dotted good">{features.filter(({ state }) => state === 'Active').length} active</span>
      {troubled > 0 && <span className="dotted bad">{troubled} failed or denied</span>}
    </>
  );
}

function Features({ features }: { features: readonly Feature[] }): ReactNode {
  const [, asked] = usePlace().path;
  if (features.length === 0) {
    return (
      <Empty icon="features" title="This project has no features">
        <p>
          A feature is a folder under <code>Plugins/GameFeatures</code> with a <code>.uplugin</code> file. Add
          one, and restart the server or serve with <code>--watch</code>.
        </p>
      </Empty>
    );
  }
  const selected =
    asked === undefined
      ? features[0]
      : features.find(({ name }) => name.toLowerCase() === asked.toLowerCase());
  return (
    <div className={`columns features ${asked === undefined ? 'unchosen' : 'chosen'}`}>
      <div className="stack">
        <DependencyGraph features={features} selected={selected?.name} />
        <FeatureTable features={features} selected={selected?.name} />
      </div>
      {selected ? (
        <FeatureDetail key={selected.name} feature={selected} />
      ) : (
        <div className="panel detail">
          <Empty icon="search" title={`There is no feature "${asked}"`}>
            <a href={hrefOf(['features'])}>See them all</a>
          </Empty>
        </div>
      )}
    </div>
  );
}
