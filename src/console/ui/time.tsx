import type { ReactNode } from 'react';

const CLOCK = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;
const FORMATS = {
  today: new Intl.DateTimeFormat(undefined, CLOCK),
  exact: new Intl.DateTimeFormat(undefined, { ...CLOCK, fractionalSecondDigits: 3 }),
  dated: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' }),
};

/** In the browser's zone, with the date unless it is today's. Pointing at it shows UTC. */
export function Time({ at, isExact = false }: { at: string; isExact?: boolean }): ReactNode {
  const date = new Date(at);
  return (
    <time dateTime={at} title={at}>
      {FORMATS[isToday(date) ? (isExact ? 'exact' : 'today') : 'dated'].format(date)}
    </time>
  );
}

function isToday(date: Date): boolean {
  return date.toDateString() === new Date().toDateString();
}

export function localZone(): string {
  return FORMATS.today.resolvedOptions().timeZone;
}
