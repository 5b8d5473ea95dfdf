import { useMemo, useState, type ReactNode } from 'react';
import type { Mirror } from '../../../client/index.js';
import { Picker } from '../../ui/fields.js';
import { Refusal } from '../../ui/refusal.js';
import { Empty, Panel } from '../../ui/surfaces.js';
import { seriesOf } from '../map/palette.js';
import { figureOf } from '../numbers.js';
import { useMirrorRedraw } from '../use-mirror.js';
import { Chart } from './chart.js';
import { tableOf, type Change } from './history.js';
import { useHistory } from './use-history.js';

const TITLE = 'Attributes over time';
const SPANS = { '10 s': 10, '1 min': 60, '10 min': 600, All: Infinity } as const;
const SPAN_NAMES = Object.keys(SPANS) as (keyof typeof SPANS)[];
const PLOTTED_AT_FIRST = 3;

export function NoPlot(): ReactNode {
  return (
    <Panel title={TITLE} className="attribute-plot">
      <Empty title="Nothing to plot">Select an actor that has attributes.</Empty>
    </Panel>
  );
}

export function AttributePlot({ mirror, owner }: { mirror: Mirror; owner: string }): ReactNode {
  const { changes, since, error } = useHistory(mirror, owner);
  const moment = useMirrorRedraw(mirror, {
    matters: ({ type, data }) =>
      (type === 'attributes.added' || type === 'attributes.removed') && data.actor === owner,
    followsTime: true,
  });
  const [span, setSpan] = useState<keyof typeof SPANS>('1 min');
  const [chosen, setChosen] = useState<readonly string[]>();
  const [pointedAt, setPointedAt] = useState<number>();

  const { names, plotted, table } = useMemo(() => {
    const attributes = Object.entries(mirror.systemOf(owner)?.attributes ?? {});
    const all = attributes.map(([name]) => name);
    const wanted = chosen ?? liveliest(all, changes);
    const now = new Map(
      attributes.flatMap(([name, { current }]) => (wanted.includes(name) ? [[name, current]] : [])),
    );
    const to = moment.time;
    const from = Math.max(Math.min(since, to), to - SPANS[span]);
    return { names: all, plotted: [...now.keys()], table: tableOf(changes, now, { from, to }) };
  }, [mirror, owner, moment, chosen, changes, since, span]);
  if (names.length === 0) return <NoPlot />;

  const [times, ...rows] = table;
  const column = Math.max(
    0,
    times.findLastIndex((time) => time <= (pointedAt ?? Infinity)),
  );
  const colourOf = (name: string): number => seriesOf(names.indexOf(name) + 1);
  const toggle = (name: string): void =>
    setChosen(plotted.includes(name) ? plotted.filter((each) => each !== name) : [...plotted, name]);
  return (
    <Panel
      title={TITLE}
      className="attribute-plot"
      tools={<Picker label="Span" options={SPAN_NAMES} value={span} onChange={setSpan} />}
    >
      <Refusal error={error} />
      <div className="plot-body">
        <Chart
          table={table}
          colours={plotted.map(colourOf)}
          label={describe(plotted, rows)}
          onPoint={setPointedAt}
        />
        <div className="plot-legend" role="group" aria-label="Plotted attributes">
          {names.map((name) => {
            const value = rows[plotted.indexOf(name)]?.[column];
            return (
              <label key={name} className="checkbox" data-series={colourOf(name)}>
                <input type="checkbox" checked={plotted.includes(name)} onChange={() => toggle(name)} />
                <span>{name}</span>
                <strong className="number">{value !== undefined && figureOf(value)}</strong>
              </label>
            );
          })}
        </div>
      </div>
    </Panel>
  );
}

/** Those that have changed, or else the first. */
function liveliest(names: readonly string[], changes: readonly Change[]): string[] {
  const changed = new Set(changes.map(({ attribute }) => attribute));
  const lively = names.filter((name) => changed.has(name));
  return (lively.length > 0 ? lively : names).slice(0, PLOTTED_AT_FIRST);
}

function describe(names: readonly string[], rows: readonly (readonly number[])[]): string {
  const lines = rows.map(
    (row, index) => `${names[index]} from ${figureOf(row[0] ?? 0)} to ${figureOf(row.at(-1) ?? 0)}`,
  );
  return `A plot of ${lines.join(', ') || 'nothing'}`;
}
