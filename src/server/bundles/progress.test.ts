import { expect, it } from 'vitest';
import { ProgressMeter } from './progress.js';

function reportsOf(chunks, msPerChunk, totalBytes) {
  const reports = [];
  const meter = new ProgressMeter((report) => reports.push(report));
  for (let chunk = 1; chunk <= chunks; chunk += 1) meter.advance(chunk, totalBytes, chunk * msPerChunk);
  meter.finish();
  return reports;
}

it('reports a long download about once for each percent, and reaches 1 once', () => {
  const shares = reportsOf(10_000, 10, 10_000).map(({ progress }) => progress);
  expect(shares.length).toBeGreaterThan(90);
  expect(shares.length).toBeLessThan(103);
  expect(shares.indexOf(1)).toBe(shares.length - 1);
});

it('reports a quick download at most ten times a second', () => {
  expect(reportsOf(1000, 1, 1000)).toHaveLength(11);
});

it('reports the bytes of a download of unknown size every five seconds', () => {
  expect(reportsOf(7, 1000, null)).toEqual([
    { progress: 0, receivedBytes: 1, totalBytes: null },
    { progress: 0, receivedBytes: 6, totalBytes: null },
    { progress: 1, receivedBytes: 7, totalBytes: 7 },
  ]);
});
