import { useEffect, useState, type FormEvent, type ReactNode } from 'react';
import { useObstacle } from '../../live/session.js';
import { useLive } from '../../live/use-live.js';
import { Button } from '../../ui/button.js';
import { Fetched } from '../../ui/fetched.js';
import { Picker } from '../../ui/fields.js';
import { setQuery, usePlace } from '../../ui/place.js';
import { Empty } from '../../ui/surfaces.js';
import { useFirst } from '../../ui/use-first.js';
import type { Search } from '../map/search-painter.js';
import { figureOf } from '../numbers.js';
import { useDefinitions } from '../use-definitions.js';
import { useMirrorChange } from '../use-mirror.js';
import { ActorLink, Section } from './parts.js';
import type { Subject } from './subject.js';

const REPEAT_MS = 500;

interface TargetingProps extends Subject {
  /** Hands the map what to draw. */
  readonly onSearch: (search: Search | undefined) => void;
}

export function Targeting(props: TargetingProps): ReactNode {
  const drawn = usePlace().query.get('preset');
  const definitions = useDefinitions(props.mirror.id);
  const [chosen, setChosen] = useState<string>();
  // A search is a command, so a link to one draws nothing for a viewer.
  const obstacle = useObstacle('server');
  return (
    <Fetched live={definitions}>
      {({ targetingPresets: names }) => {
        const preset = names.find((name) => name === (drawn ?? chosen)) ?? names[0];
        if (preset === undefined) return <Empty title="No targeting preset can be used in this world" />;
        const isDrawn = drawn === preset && !obstacle;
        const choose = (name: string): void => {
          setChosen(name);
          setQuery({ preset: isDrawn ? name : undefined });
        };
        const toggle = (event: FormEvent): void => {
          event.preventDefault();
          setChosen(preset);
          setQuery({ preset: isDrawn ? undefined : preset });
        };
        return (
          <>
            <div className="inspected">
              <form className="row inline-form" onSubmit={toggle}>
                <Picker label="Preset" options={names} value={preset} onChange={choose} />
                <Button type="submit" look={isDrawn ? 'plain' : 'primary'} needs="server">
                  {isDrawn ? 'Clear' : 'Draw'}
                </Button>
              </form>
              {!isDrawn && (
                <small>Runs it from {props.id}, and shows on the map whom it takes and leaves.</small>
              )}
            </div>
            {isDrawn && <Drawn {...props} preset={preset} />}
          </>
        );
      }}
    </Fetched>
  );
}

function Drawn({ mirror, id, preset, onSearch }: TargetingProps & { preset: string }): ReactNode {
  const world = mirror.id;
  const live = useLive({
    key: `search ${world} ${id} ${preset}`,
    read: async (client, options) =>
      mirror.actors.has(id)
        ? client.requestTargets({ world, source: id, preset, debug: true }, options)
        : undefined,
    restMs: REPEAT_MS,
    pollMs: mirror.world.clock === 'Realtime' ? REPEAT_MS : undefined,
  });
  useMirrorChange(
    mirror,
    { matters: ({ type }) => /^(actor|attributes?|tag)\./.test(type), followsTime: true },
    live.refresh,
  );
  useEffect(() => {
    onSearch(live.data);
    return () => onSearch(undefined);
  }, [live.data, onSearch]);
  return <Fetched live={live}>{(search) => search && <Findings world={world} search={search} />}</Fetched>;
}

function Findings({
  world,
  search: { results = [], filteredOut = [] },
}: {
  world: string;
  search: Search;
}): ReactNode {
  const [kept, moreKept] = useFirst(results, 20);
  // Those that came closest to being selected go first.
  const [dropped, moreDropped] = useFirst(filteredOut.toReversed(), 20);
  return (
    <>
      <Section title="Selected">
        {kept.length === 0 && <small>Nobody.</small>}
        <ol>
          {kept.map(({ actor, distance, score }, index) => (
            <li key={actor}>
              <div className="row">
                <strong className="verdict good number">{index + 1}</strong>
                <span className="grows">
                  <ActorLink world={world} id={actor} />
                </span>
                <small className="number">
                  {Math.round(distance)} cm, score {figureOf(score)}
                </small>
              </div>
            </li>
          ))}
        </ol>
        {moreKept}
      </Section>
      <Section title="Filtered out">
        {dropped.length === 0 && <small>Nobody.</small>}
        <ul>
          {dropped.map(({ actor, task, reason }, index) => (
            <li key={index}>
              <div className="row">
                <strong className="verdict bad" aria-hidden="true">
                  ×
                </strong>
                <span className="grows">
                  <ActorLink world={world} id={actor} />
                </span>
                <small>{task}</small>
              </div>
              <p className="because">{reason}</p>
            </li>
          ))}
        </ul>
        {moreDropped}
      </Section>
    </>
  );
}
