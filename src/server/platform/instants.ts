import { Temporal } from 'temporal-polyfill';
import { didYouMean } from '../../engine/kernel/names.js';
import { invalidInput } from './parse-input.js';

const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?<offset>Z|[+-]\d\d(?::?\d\d)?)?$/i;

/** Gives the zone's declared spelling. */
export function readTimeZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    const hint =
      didYouMean(timeZone, Intl.supportedValuesOf('timeZone')) || ' Use an IANA name, such as Europe/Berlin.';
    throw invalidInput('timeZone', `"${timeZone}" is not a time zone.${hint}`);
  }
}

/** The one moment that a time means, in epoch milliseconds. An offset beats the zone. */
export function readInstant(field: string, time: string, timeZone: string | null | undefined): number {
  const zone = timeZone ? readTimeZone(timeZone) : undefined;
  const match = TIME.exec(time);
  const notATime = (): Error => invalidInput(field, `"${time}" is not a time such as 2030-12-01T18:00.`);
  if (!match) throw notATime();
  let local: Temporal.PlainDateTime;
  try {
    if (match.groups?.offset) return Temporal.Instant.from(time).epochMilliseconds;
    local = Temporal.PlainDateTime.from(time);
  } catch {
    throw notATime();
  }
  if (!zone)
    throw invalidInput(
      field,
      `${time} is a different moment in each zone. Add a timeZone, or an offset such as Z.`,
    );

  const earlier = local.toZonedDateTime(zone, { disambiguation: 'earlier' });
  const later = local.toZonedDateTime(zone, { disambiguation: 'later' });
  if (earlier.equals(later)) return earlier.epochMilliseconds;
  throw invalidInput(
    field,
    earlier.toPlainDateTime().equals(local)
      ? `${time} comes twice in ${timeZone}, as the clocks go back. Add ${earlier.offset} for the first or ${later.offset} for the second.`
      : `${time} does not exist in ${timeZone}, as the clocks go forward. Choose another time.`,
  );
}

export function formatInstant(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
