import { useState, type ReactNode } from 'react';
import type { Item } from '../../client/index.js';
import { useClient } from '../live/session.js';
import { useLive } from '../live/use-live.js';
import { describeScope } from '../targets/scope.js';
import { Button } from '../ui/button.js';
import { Confirmation } from '../ui/confirmation.js';
import { Fetched } from '../ui/fetched.js';
import { Badge, Empty, Notice, Panel, type Tone } from '../ui/surfaces.js';
import { Time } from '../ui/time.js';
import { useFirst } from '../ui/use-first.js';
import { duration } from '../ui/words.js';
import { ScheduleDialog } from './schedule-dialog.js';

type Schedule = Item<'listSchedules'>;

const TONES: Readonly<Record<Schedule['status'], Tone>> = {
  Pending: 'neutral',
  Running: 'info',
  Done: 'good',
  Missed: 'warn',
  Failed: 'bad',
};

const dueAt = ({ nextAt }: Schedule): number => (nextAt ? Date.parse(nextAt) : Number.MAX_SAFE_INTEGER);

export function Schedules({
  features,
  watched,
}: {
  features: readonly string[];
  watched: string | undefined;
}): ReactNode {
  const [isCreating, setCreating] = useState(false);
  const live = useLive({
    key: 'schedules',
    read: async (client, options) =>
      (await client.all('listSchedules', {}, options)).sort((first, second) => dueAt(first) - dueAt(second)),
    on: ['schedule.'],
  });
  const [shown, more] = useFirst(live.data ?? [], 5);
  const tools = (
    <Button
      icon="clock"
      needs="operator"
      whyNot={watched ? undefined : 'The project has no features.'}
      onClick={() => setCreating(true)}
    >
      New schedule
    </Button>
  );
  return (
    <Panel title="Schedules" tools={tools}>
      <Fetched live={live}>
        {({ length }) =>
          length === 0 ? (
            <Empty title="Nothing is scheduled">
              A schedule sets a target at a time, and can put it back afterwards.
            </Empty>
          ) : (
            <ul className="items">
              {shown.map((schedule) => (
                <ScheduleCard key={schedule.id} schedule={schedule} />
              ))}
            </ul>
          )
        }
      </Fetched>
      {more}
      {isCreating && watched && (
        <ScheduleDialog features={features} suggested={watched} onClose={() => setCreating(false)} />
      )}
    </Panel>
  );
}

function describeTiming({
  at,
  cron,
  timeZone,
  until,
  durationSeconds,
  preloadSeconds,
  scope,
}: Schedule): string {
  return [
    `${cron ? `cron ${cron}` : at?.replace('T', ' ')}${timeZone ? ` ${timeZone}` : ''}`,
    until && `until ${until.replace('T', ' ')}`,
    durationSeconds && `for ${duration(durationSeconds)}`,
    preloadSeconds && `loaded ${duration(preloadSeconds)} ahead`,
    scope && describeScope(scope),
  ]
    .filter(Boolean)
    .join(' · ');
}

function ScheduleCard({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, status, targets, nextAt, by, reason, error } = schedule;
  const client = useClient();
  const [isDeleting, setDeleting] = useState(false);
  return (
    <li>
      <div className="schedule">
        <div className="row spread">
          <strong>
            {Object.entries(targets)
              .map(([name, state]) => `${name} to ${state}`)
              .join(', ')}
          </strong>
          <span className="row">
            <Badge tone={TONES[status]}>{status}</Badge>
            <Button
              look="quiet"
              icon="close"
              needs="operator"
              aria-label={`Delete the schedule ${id}`}
              onClick={() => setDeleting(true)}
            />
          </span>
        </div>
        {nextAt && (
          <p>
            {status === 'Running' ? 'Ends' : 'Starts'} <Time at={nextAt} />
          </p>
        )}
        <small>{describeTiming(schedule)}</small>
        <small>{[id, by, reason].filter(Boolean).join(' · ')}</small>
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {isDeleting && (
        <Confirmation
          title={`Delete the schedule ${id}`}
          verb="Delete it"
          look="danger"
          perform={() => client.deleteSchedule({ id })}
          onClose={() => setDeleting(false)}
        >
          <p>
            The targets stay as they are now{status === 'Running' && ', so what it switched on stays on'}.
          </p>
        </Confirmation>
      )}
    </li>
  );
}
