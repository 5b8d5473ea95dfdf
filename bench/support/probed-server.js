import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTime } from './measure.js';
import { call, startGameplane } from './servers.js';

/** A server, and a function that gives the live bytes of its `main` thread and first `worker`, once it has one. */
export async function startProbedServer(scope, args, nodeArgs = []) {
  const { probeArgs, readHeaps } = prepareProbe(scope);
  return { server: await startGameplane(scope, args, [...nodeArgs, ...probeArgs]), readHeaps };
}

/** For one server, whose Node must be given `probeArgs`. */
export function prepareProbe(scope) {
  const urlFile = join(scope.folder(), 'probe-url');
  const probe = new URL(`./heap-probe.js?urlFile=${encodeURIComponent(urlFile)}`, import.meta.url);
  const readHeaps = async () =>
    JSON.parse(await inTime(call('GET', readFileSync(urlFile, 'utf8')), 'Reading the heaps'));
  return { probeArgs: ['--expose-gc', '--import', probe.href], readHeaps };
}
