import { memo, useState, type ReactNode } from 'react';
import type { Tone } from '../ui/surfaces.js';
import { Time } from '../ui/time.js';
import type { Entry } from './use-event-log.js';

const LONGEST_VALUE = 120;
const MOST_ITEMS = 10;

type Event = NonNullable<Entry['event']>;

function toneOf({ type, data }: Event): Tone {
  if (data.error || /failed|halted|engaged|missed|stale/.test(type)) return 'bad';
  if (data.to === 'Active' || type.endsWith('.done')) return 'good';
  return /^(change|rollout|schedule|policy|kill-switch)\./.test(type) ? 'info' : 'neutral';
}

/** JSON without its quotes, and a failure by its message. The open row has the exact form. */
function brief(value: unknown): string {
  if (Array.isArray(value)) return value.slice(0, MOST_ITEMS).map(brief).join(', ') || 'none';
  if (typeof value !== 'object' || value === null) return String(value);
  if ('code' in value && 'message' in value) return brief(value.message);
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return `{${fields
    .slice(0, MOST_ITEMS)
    .map(([name, field]) => `${name}: ${brief(field)}`)
    .join(', ')}}`;
}

export const EventRow = memo(function EventRow({ event }: { event: Event }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const fields = Object.entries(event.data).filter(([name, value]) => value !== null && name !== 'url');
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span className="muted seq">{event.seq}</span>
        <span className="muted">
          <Time at={event.at} isExact />
        </span>
        <span className={`dotted ${toneOf(event)}`}>{event.type}</span>
        <span className="data">
          {fields.map(([name, value]) => (
            <span key={name}>
              <span className="muted">{name}</span> {brief(value).slice(0, LONGEST_VALUE)}{' '}
            </span>
          ))}
        </span>
      </summary>
      {isOpen && <pre>{JSON.stringify(event, null, 2)}</pre>}
    </details>
  );
});
