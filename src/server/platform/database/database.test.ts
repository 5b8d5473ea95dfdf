import { expect, it, vi } from 'vitest';
import { Log } from '../log.js';
import { FileDatabase } from './file-database.js';

it("refuses a caller's write while the queue is full, but not the server's own", async () => {
  const database = new FileDatabase({} as never, 1, new Log('silent'));
  const [refused, own] = [vi.fn(), vi.fn()];
  const first = database.takeTurn(() => Promise.resolve());
  const turns = Promise.allSettled([first, database.takeTurn(refused), database.takeOwnTurn(own)]);
  expect(await turns).toMatchObject([
    { status: 'fulfilled' },
    { reason: { refusal: { code: 'rate_limited', detail: expect.stringContaining('--max-queued-writes') } } },
    { status: 'fulfilled' },
  ]);
  expect([refused.mock.calls.length, own.mock.calls.length]).toEqual([0, 1]);
});
