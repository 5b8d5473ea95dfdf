// Preloaded into a server and its worker. A request to it collects garbage in both, and gives their heaps.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { getHeapSpaceStatistics } from 'node:v8';
import { BroadcastChannel, isMainThread, workerData } from 'node:worker_threads';

const COLLECTIONS = 3;
const channel = new BroadcastChannel('heap-probe');

/** Machine code is left out: the compiler adds and drops it as it pleases. */
function liveBytes() {
  for (let count = 0; count < COLLECTIONS; count += 1) globalThis.gc();
  return getHeapSpaceStatistics()
    .filter((space) => !space.space_name.startsWith('code'))
    .reduce((sum, space) => sum + space.space_used_size, 0);
}

async function answer(response) {
  channel.postMessage('measure');
  const [{ data: worker }] = await once(channel, 'message');
  response.end(JSON.stringify({ main: liveBytes(), worker }));
}

if (isMainThread) {
  const server = createServer((_, response) => void answer(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  writeFileSync(
    new URL(import.meta.url).searchParams.get('urlFile'),
    `http://127.0.0.1:${server.address().port}`,
  );
} else if (workerData?.slot === 0) {
  channel.addEventListener('message', () => channel.postMessage(liveBytes()));
}
