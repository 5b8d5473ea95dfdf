import { alternate, atMost, describe, timeMs } from './support/measure.js';
import { startGameplane } from './support/servers.js';
import { expectTrail, makeWorld, switchWinter } from './support/worlds.js';

export async function run(scope) {
  const { few, many } = await alternate(
    { few: await prepareSide(scope, 10_000), many: await prepareSide(scope, 100_000) },
    { warmUp: 2, rounds: 7 },
  );
  return {
    title: 'from activating Winter until every hero of a durable world has its component, on disk',
    rows: { '10,000 actors': describe(few, 'ms'), '100,000 actors': describe(many, 'ms') },
    checks: [atMost(many.median / few.median, 12, 'x')],
  };
}

async function prepareSide(scope, heroes) {
  const server = await startGameplane(scope);
  const world = await makeWorld(server, heroes);
  const lastHero = `hero-${heroes - 1}`;

  return async () => {
    const elapsedMs = await timeMs(() => switchWinter(server, world, 'activate'));
    await expectTrail(world, lastHero, true);
    await switchWinter(server, world, 'deactivate');
    await expectTrail(world, lastHero, false);
    return elapsedMs;
  };
}
