/** The entry point of a worker thread. */
import { parentPort, workerData } from 'node:worker_threads';
import { describeThrown } from '../../../engine/kernel/result.js';
import { Gauges } from '../threads/gauges.js';
import type { ToWorker, WorkerSettings } from '../threads/messages.js';
import { Outbox } from './outbox.js';
import { WorldThread } from './world-thread.js';

const BEAT_MS = 200;

if (!parentPort) throw new Error('This module runs only as a worker thread');

const settings = workerData as WorkerSettings;
const gauges = new Gauges(settings.gauges, settings.slot);
const outbox = new Outbox(parentPort, gauges);
const thread = new WorldThread(settings, outbox, gauges);

// Worlds catch their own errors, so one that gets here is from a timer or promise that a project's code left behind.
process.on('uncaughtException', (thrown) =>
  outbox.post({ op: 'warning', message: `Code threw outside any world: ${describeThrown(thrown)}` }),
);
// The watchdog waits for the first beat, which must therefore come before any of a project's code.
gauges.add('beats', 1);
setInterval(() => gauges.add('beats', 1), BEAT_MS);

let received = Promise.resolve();
parentPort.on('message', (messages: readonly ToWorker[]) => {
  received = received.then(() => thread.receive(messages));
  // The thread's own state can no longer be trusted, and the control plane replaces a worker that exits.
  received.catch(() => process.exit(1));
});
