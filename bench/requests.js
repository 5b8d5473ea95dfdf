import { startSide } from './support/engine-process.js';
import { httpCallers, rateOf } from './support/http-load.js';
import { alternate, atLeast, beside, describe, labelled } from './support/measure.js';
import { startGameplane, startProcess } from './support/servers.js';
import { makeArena } from './support/worlds.js';

const CALLERS = 64;
const ROUND_MS = 1000;
const EMPTY = new URL('./support/empty-server.js', import.meta.url);

export async function run(scope) {
  const side = (name, url) => startSide(scope, import.meta.url, { name, url });
  const server = await startGameplane(scope);
  const { empty, feature, command } = await alternate(
    {
      empty: await side('empty', `${await startProcess(scope, EMPTY, [])}/empty`),
      feature: await side('feature', `${server}/v1/features/Winter`),
      command: await side('command', await makeArena(server, CALLERS, { durable: false })),
    },
    { warmUp: 3, rounds: 9 },
  );
  const check = (work, { median }, must, aim) =>
    beside('an empty Nest route', work, aim, labelled(work, atLeast(median / empty.median, must, 'x')));
  return {
    title: `requests from ${CALLERS} callers`,
    rows: {
      'an empty route': describe(empty, 'a second'),
      'GET of a feature': describe(feature, 'a second'),
      'a command': describe(command, 'a second'),
    },
    checks: [check('GET of a feature', feature, 0.7, 0.9), check('Single commands', command, 0.4, 0.7)],
  };
}

export async function prepare({ name, url }) {
  const { pathname } = new URL(url);
  const callers = await httpCallers(url, CALLERS, (send, caller, count) =>
    name === 'command'
      ? send('PUT', `${pathname}/actors/player-${caller}/attributes/Shield`, { base: count })
      : send('GET', pathname),
  );
  return () => rateOf(callers, ROUND_MS);
}
