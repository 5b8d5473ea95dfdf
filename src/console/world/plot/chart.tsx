import 'uplot/dist/uPlot.min.css';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import uPlot from 'uplot';
import { useTheme } from '../../ui/theme.js';
import { readPalette } from '../map/palette.js';
import { figureOf } from '../numbers.js';
import type { Table } from './history.js';

interface ChartProps {
  readonly table: Table;
  /** Which of the series' colours each row of values has. */
  readonly colours: readonly number[];
  readonly label: string;
  /** Told the time under the pointer. */
  readonly onPoint: (time: number | undefined) => void;
}

export function Chart({ table, colours, label, onPoint }: ChartProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const theme = useTheme().name;
  const lines = colours.join();
  const create = useEffectEvent(
    (parent: HTMLElement) => new uPlot(optionsOf(colours, onPoint), table, parent),
  );

  useEffect(() => {
    const parent = box.current;
    if (!parent) return undefined;
    const own = (plot.current = create(parent));
    const sizes = new ResizeObserver(() =>
      own.setSize({ width: parent.clientWidth, height: parent.clientHeight }),
    );
    sizes.observe(parent);
    return () => {
      sizes.disconnect();
      own.destroy();
    };
  }, [lines, theme]);
  useEffect(() => plot.current?.setData(table), [table]);

  return <div ref={box} className="chart" role="img" aria-label={label} />;
}

function optionsOf(colours: readonly number[], onPoint: ChartProps['onPoint']): uPlot.Options {
  const { muted, grid, series } = readPalette();
  const axis = {
    stroke: muted,
    font: '11px Inter, system-ui, sans-serif',
    grid: { stroke: grid, width: 1 },
    ticks: { show: false },
  };
  const paths = uPlot.paths.stepped?.({ align: 1 });
  return {
    width: 300,
    height: 100,
    padding: [10, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: (_, from, to) => [from, Math.max(to, from + 1)] },
      y: { range: { min: { soft: 0, mode: 1, pad: 0.05 }, max: { pad: 0.05 } } },
    },
    axes: [
      { ...axis, size: 26, space: 70, values: (_, times) => times.map((time) => `${figureOf(time)} s`) },
      { ...axis, size: 48, space: 24 },
    ],
    series: [
      {},
      ...colours.map((colour) => ({ stroke: series[colour], width: 2, paths, points: { show: false } })),
    ],
    hooks: {
      setCursor: [
        (self) =>
          onPoint((self.cursor.left ?? -1) < 0 ? undefined : self.posToVal(self.cursor.left ?? 0, 'x')),
      ],
    },
  };
}
