import { alternate, atMost, describe } from './support/measure.js';
import { writeFeatures } from './support/projects.js';
import { Scope } from './support/scope.js';
import { call, startGameplane } from './support/servers.js';

export async function run(scope) {
  const side = (count) => {
    const project = writeFeatures(scope.folder(), count);
    return () => Scope.around((round) => timeStart(round, project, count));
  };
  const { one, few, many } = await alternate(
    { one: side(1), few: side(100), many: side(1000) },
    { warmUp: 1, rounds: 5 },
  );
  return {
    title: 'from the start of the process to /readyz, with every feature Active',
    rows: {
      // Shows how much of each figure is the fixed cost of loading the program.
      '1 feature': describe(one, 'ms'),
      '100 features': describe(few, 'ms'),
      '1,000 features': describe(many, 'ms'),
    },
    checks: [atMost(many.median / few.median, 12, 'x')],
  };
}

async function timeStart(scope, project, count) {
  const startedAtMs = performance.now();
  const url = await startGameplane(scope, ['--project', project]);
  const elapsedMs = performance.now() - startedAtMs;
  const { items } = JSON.parse(await call('GET', `${url}/v1/features?state=Active&limit=${count}`));
  if (items.length !== count) throw new Error(`Only ${items.length} of ${count} features became Active`);
  return elapsedMs;
}
