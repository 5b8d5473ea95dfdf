import { setTimeout as sleep } from 'node:timers/promises';
import { inTime } from './measure.js';
import { Postgres } from './postgres.js';
import { call, serve } from './servers.js';

const POLL_MS = 20;

/** A new PostgreSQL, and a function that adds a process to it. The first that is added leads. */
export async function startCluster(scope, args = []) {
  const postgres = await Postgres.create();
  scope.defer(() => postgres.dispose());
  const add = async (nodeArgs) => {
    const server = await serve(
      scope,
      ['--db', postgres.url, '--bundle-folder', scope.folder(), ...args],
      nodeArgs,
    );
    await poll('Joining', async () => (await standingOf(server)).status === 'Serving');
    return server;
  };
  return { postgres, add };
}

/** Its own entry in the cluster's list, and whether it `leads`. */
export async function standingOf({ url }) {
  const { self, leader, processes } = JSON.parse(await call('GET', `${url}/v1/cluster`));
  return { ...processes.find(({ id }) => id === self), leads: self === leader };
}

export function poll(what, isDone) {
  const keepAsking = async () => {
    while (!(await isDone())) await sleep(POLL_MS);
  };
  return inTime(keepAsking(), what);
}
