import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { alternate, atMost, describe, timeMs } from './support/measure.js';
import { call, startGameplane } from './support/servers.js';

const AGENTS = 1000;
const QUIET_MS = 200;

export async function run(scope) {
  const url = await startGameplane(scope);
  const agents = fork(new URL('./support/storm-process.js', import.meta.url), [url, String(AGENTS)]);
  scope.defer(() => agents.kill('SIGKILL'));
  let changes = 0;
  const change = () => {
    const targetState = (changes += 1) % 2 === 1 ? 'Active' : 'Loaded';
    return timeMs(() => call('PUT', `${url}/v1/features/Shop/target-state`, { targetState }));
  };

  const { quiet, storm } = await alternate(
    {
      quiet: () => sleep(QUIET_MS).then(change),
      async storm(round) {
        await sleep(QUIET_MS);
        agents.send(`boot-${round}`);
        await once(agents, 'message');
        const [ms] = await Promise.all([change(), once(agents, 'message')]);
        return ms;
      },
    },
    { warmUp: 6, rounds: 31 },
  );
  return {
    title: `a change's answer, asked for as the first of ${AGENTS} reconnecting agents gets its own`,
    rows: { quiet: describe(quiet, 'ms'), reconnecting: describe(storm, 'ms') },
    checks: [atMost(storm.median / quiet.median, 3, 'x')],
  };
}
