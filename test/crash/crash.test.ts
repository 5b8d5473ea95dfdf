import { expect, it } from 'vitest';
import { checkHistory } from './check-history.js';
import { drive, oneServer } from './drive.js';
import { STREAMS } from './game.js';

const TIMEOUT_MS = 900_000;

it('keeps every guarantee through 20 kills', { timeout: TIMEOUT_MS }, async () => {
  const { history, counts } = await drive([oneServer()], { seed: 1, kills: 20 });
  expect(checkHistory(history)).toEqual([]);
  expect(counts.acknowledged).toBeGreaterThan(100);
  expect(counts.interrupted).toBeGreaterThan(20);
  // Three transports each, and world subscribers that were told to start over.
  expect(history.stretches.filter(({ events }) => events.length > 0).length).toBeGreaterThan(
    3 * STREAMS.length,
  );
});

it(
  'finds lost writes, in control and in each world, if the server answers before it commits',
  { timeout: TIMEOUT_MS },
  async () => {
    const server = oneServer({
      NODE_OPTIONS: `--import ${new URL('write-behind.js', import.meta.url).href}`,
    });
    const { history } = await drive([server], { seed: 2, kills: 1 });
    const lost = checkHistory(history).filter(({ detail }) =>
      detail.endsWith('was acknowledged and left nothing'),
    );
    expect([...new Set(lost.map(({ stream }) => stream))]).toEqual(STREAMS);
  },
);
