import { expect, test } from 'vitest';
import { Work } from './work.js';

function setUp() {
  const chains: string[][] = [];
  const work = new Work(5, (chain) => chains.push(chain));
  work.begin('cause');
  return { work, chains };
}

test('consequences run in order, and never inside one another', () => {
  const { work } = setUp();
  const log: string[] = [];
  work.enqueue('a', () => {
    work.enqueue('c', () => log.push('c'));
    work.finish();
    log.push('a');
  });
  work.enqueue('b', () => log.push('b'));
  work.finish();
  expect(log).toEqual(['a', 'b', 'c']);
});

test('a chain that feeds itself is cut at the budget with all that it has queued, and named once', () => {
  const { work, chains } = setUp();
  let runs = 0;
  const echo = () => work.enqueue('echo', () => ((runs += 1), echo(), echo()));
  echo();
  work.finish();
  expect([runs, chains]).toEqual([3, [['cause', 'echo']]]);

  work.begin('next');
  expect(work.spend('again')).toBe(true);
});
