import { colourOf } from '../../ui/theme.js';

const SERIES = 6;

/** The theme's colours, as `#rrggbb`. */
export interface Palette extends Readonly<
  Record<'floor' | 'grid' | 'axis' | 'ink' | 'muted' | 'accent' | 'onAccent' | 'kept' | 'dropped', string>
> {
  /** For teams and for a plot's lines. */
  readonly series: readonly string[];
}

export function readPalette(): Palette {
  // The build shortens `#ffffff` to `#fff`.
  const read = (token: `--${string}`): string => colourOf(token).replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');
  return {
    floor: read('--surface'),
    grid: read('--line'),
    axis: read('--line-strong'),
    ink: read('--text'),
    muted: read('--muted'),
    accent: read('--accent'),
    onAccent: read('--on-accent'),
    kept: read('--good'),
    dropped: read('--bad'),
    series: Array.from({ length: SERIES }, (_, index) => read(`--series-${index}`)),
  };
}

/** Which of the series' colours a team or a line has, counting from 1. */
export function seriesOf(number: number): number {
  return (((number - 1) % SERIES) + SERIES) % SERIES;
}

export function colourOfTeam(team: number | null, { series, muted }: Palette): string {
  return team === null ? muted : (series[seriesOf(team)] ?? muted);
}
