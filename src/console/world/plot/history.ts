export interface Change {
  /** In world seconds. */
  readonly time: number;
  readonly attribute: string;
  readonly previous: number;
  readonly current: number;
}

export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A row of times, then a row of values for each attribute. A value holds until the next time. */
export type Table = [times: number[], ...values: number[][]];

/** `now` has the present values of the attributes to plot, for those that have no change. */
export function tableOf(
  changes: readonly Change[],
  now: ReadonlyMap<string, number>,
  { from, to }: Span,
): Table {
  const own = changes.filter(({ attribute }) => now.has(attribute));
  const values = new Map(now);
  for (const { attribute, previous } of own.toReversed()) values.set(attribute, previous);
  const times: number[] = [];
  const rows = Array.from(now, (): number[] => []);
  const note = (time: number): void => {
    times.push(time);
    for (const [index, value] of [...values.values()].entries()) rows[index]?.push(value);
  };
  for (const { time, attribute, current } of own) {
    if (time >= from && times.length === 0) note(from);
    values.set(attribute, current);
    if (time >= from) note(time);
  }
  if (times.length === 0) note(from);
  note(Math.max(to, times.at(-1) ?? to));
  return [times, ...rows];
}
