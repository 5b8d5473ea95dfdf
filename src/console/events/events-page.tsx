import './events.css';
import { useState, type ReactNode } from 'react';
import { useLive } from '../live/use-live.js';
import { Button } from '../ui/button.js';
import { Picker, SearchBox, TextField } from '../ui/fields.js';
import { setQuery, usePlace } from '../ui/place.js';
import { Refusal } from '../ui/refusal.js';
import { Empty, Loading, PageHeader, Panel } from '../ui/surfaces.js';
import { useFirst } from '../ui/use-first.js';
import { count, matches } from '../ui/words.js';
import { EventRow } from './event-row.js';
import { MOST_KEPT, useEventLog, type Entry } from './use-event-log.js';

export default function EventsPage(): ReactNode {
  const { query } = usePlace();
  const [stream, types] = [query.get('stream') ?? 'control', query.get('types') ?? ''];
  const worlds = useLive({
    key: 'worlds',
    read: (client, options) => client.listWorlds({}, options),
    pollMs: 10_000,
  });
  const streams = new Set(['control', ...(worlds.data?.items.map(({ id }) => `worlds/${id}`) ?? []), stream]);
  return (
    <>
      <PageHeader title="Events">
        <Picker
          label="Stream"
          options={[...streams]}
          value={stream}
          onChange={(value) => setQuery({ stream: value })}
        />
        <TextField
          label="Types"
          placeholder={stream === 'control' ? 'feature, rollout.done' : 'actor, effect.applied'}
          spellCheck={false}
          value={types}
          onChange={(value) => setQuery({ types: value })}
        />
      </PageHeader>
      <Log key={`${stream} ${types}`} stream={stream} types={types} search={query.get('q') ?? ''} />
    </>
  );
}

function Log({ stream, types, search }: { stream: string; types: string; search: string }): ReactNode {
  const log = useEventLog(stream, types);
  const [frozen, setFrozen] = useState<readonly Entry[]>();
  const entries = frozen ?? log?.entries ?? [];
  const found = search
    ? entries.filter(({ event }) => !event || matches(`${event.type} ${JSON.stringify(event.data)}`, search))
    : entries;
  const [shown, more] = useFirst(found, 100);
  const title = `${entries.length === MOST_KEPT && !search ? 'The latest ' : ''}${count(found.length, 'event')}${frozen ? ', paused' : ''}`;
  const tools = (
    <>
      <SearchBox label="Find in these events" value={search} onChange={(q) => setQuery({ q })} />
      <Button icon={frozen ? 'play' : 'pause'} onClick={() => setFrozen(frozen ? undefined : entries)}>
        {frozen ? 'Resume' : 'Pause'}
      </Button>
    </>
  );
  return (
    <Panel title={title} tools={tools}>
      {!log && <Loading />}
      {Boolean(log?.error) && (
        <div className="padded">
          <Refusal error={log?.error} />
        </div>
      )}
      {log && !log.error && found.length === 0 && (
        <Empty icon="events" title={search || types ? 'No event matches yet' : 'Nothing has happened yet'}>
          Events appear here as they happen.
        </Empty>
      )}
      <ol className="event-log mono">
        {shown.map(({ id, event }) => (
          <li key={id}>
            {event ? (
              <EventRow event={event} />
            ) : (
              <p className="gap">Events may be missing here: the server no longer had them.</p>
            )}
          </li>
        ))}
      </ol>
      {more}
    </Panel>
  );
}
