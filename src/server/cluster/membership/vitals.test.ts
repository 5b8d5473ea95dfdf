import { expect, it } from 'vitest';
import { judge } from './vitals.js';

const lease = { process: 'p', leaseMs: 10_000, uptimeMs: 3_600_000 };

it.each([
  ['renews', { silentMs: 400, isConnected: true }, Infinity, 'alive'],
  ['has stalled for a while', { silentMs: 9999, isConnected: true }, Infinity, 'doubtful'],
  ['has stalled past its lease', { silentMs: 10_000, isConnected: true }, Infinity, 'dead'],
  ['has only just lost its connection', { silentMs: 1000, isConnected: false }, Infinity, 'doubtful'],
  ['has not made another', { silentMs: 1500, isConnected: false }, Infinity, 'dead'],
  [
    'has had no time since the database started',
    { silentMs: 60_000, isConnected: false, uptimeMs: 9000 },
    Infinity,
    'doubtful',
  ],
  ['has had no time since an outage', { silentMs: 60_000, isConnected: false }, 9000, 'doubtful'],
  ['has had a whole lease since an outage', { silentMs: 60_000, isConnected: false }, 10_000, 'dead'],
  ['came back after an outage and then died', { silentMs: 2000, isConnected: false }, 5000, 'dead'],
])('judges a process that %s', (_, vitals, reconnectedMs, verdict) => {
  expect(judge({ ...lease, ...vitals }, reconnectedMs)).toBe(verdict);
});
