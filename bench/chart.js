// Draws docs/images/peers.svg from the last run's results.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { peerChecks } from './support/peer-table.js';

const [WIDTH, ROW, TOP, LEFT, RIGHT] = [860, 40, 50, 330, 790];
const TICKS = [1 / 16, 1 / 4, 1, 4, 16];
const [MET, MISSED, INK, FAINT] = ['#1f9d6b', '#d1453b', '#1c2230', '#667085'];

const { benchmarks } = JSON.parse(readFileSync(new URL('./results.json', import.meta.url), 'utf8'));
const checks = peerChecks(benchmarks);
const bottom = TOP + checks.length * ROW;

function xOf(speed) {
  const share = Math.log(speed / TICKS[0]) / Math.log(TICKS.at(-1) / TICKS[0]);
  return Math.round(LEFT + Math.min(1, Math.max(0, share)) * (RIGHT - LEFT));
}

function text(x, y, content, attributes) {
  return `<text x="${x}" y="${y}" ${attributes}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
}

function tick(speed) {
  const x = xOf(speed);
  return [
    `<path d="M${x} ${TOP}V${bottom}" stroke="${speed === 1 ? INK : '#e3e6ee'}"/>`,
    text(x, bottom + 18, speed < 1 ? `1/${1 / speed}` : `${speed}x`, `fill="${FAINT}" text-anchor="middle"`),
  ];
}

/** A ratio of times is turned over, so that further right is always faster. */
function row({ work, peer, value, atMost, atLeast, isMet }, index) {
  const [speed, target] = atMost === undefined ? [value, atLeast] : [1 / value, 1 / atMost];
  const [y, x, level] = [TOP + index * ROW, xOf(speed), xOf(1)];
  return [
    text(16, y + 17, work, `fill="${INK}"`),
    text(16, y + 32, `beside ${peer}`, `fill="${FAINT}" font-size="11"`),
    `<rect x="${Math.min(x, level)}" y="${y + 12}" width="${Math.abs(x - level)}" height="16" fill="${isMet ? MET : MISSED}"/>`,
    `<path d="M${xOf(target)} ${y + 6}v28" stroke="${INK}" stroke-width="2" stroke-dasharray="3 2"/>`,
    text(WIDTH - 16, y + 25, `${speed.toFixed(2)}x`, `fill="${INK}" text-anchor="end"`),
  ];
}

const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 32}" font-family="sans-serif" font-size="13">`,
  '<rect width="100%" height="100%" fill="#fff"/>',
  text(16, 28, "Gameplane's speed over the peer's", `fill="${INK}" font-size="15" font-weight="bold"`),
  text(
    WIDTH - 16,
    28,
    'Right of 1x is faster. Dashes mark the target; red missed it.',
    `fill="${FAINT}" text-anchor="end"`,
  ),
  ...TICKS.flatMap(tick),
  ...checks.flatMap(row),
  '</svg>',
];
writeFileSync(new URL('../docs/images/peers.svg', import.meta.url), `${svg.join('\n')}\n`);
