import { CombatWorld } from './support/combat-world.js';
import { startSide } from './support/engine-process.js';
import {
  alternate,
  atMost,
  cpuTimeUs,
  describe,
  expectCount,
  labelled,
  summarize,
} from './support/measure.js';

const IN_A_ROUND = 100_000;
const PERIOD_SECONDS = 2;
const WARM_UP = 1;

export async function run(scope) {
  const ticks = { few: [], many: [] };
  const side = async (name, fighters) => {
    const take = await startSide(scope, import.meta.url, fighters);
    return async (round) => {
      const { applyUs, tickUs } = await take(round);
      if (round >= WARM_UP) ticks[name].push(tickUs);
      return applyUs;
    };
  };
  const applied = await alternate(
    { few: await side('few', 1000), many: await side('many', 100_000) },
    { warmUp: WARM_UP, rounds: 5 },
  );
  const ticked = { few: summarize(ticks.few), many: summarize(ticks.many) };
  const check = (label, { few, many }) => labelled(label, atMost(many.median / few.median, 2, 'x'));
  return {
    title: 'CPU time of one applied effect and of one periodic tick, by the number of actors (engine alone)',
    rows: {
      'apply, 1,000': describe(applied.few, 'µs'),
      'apply, 100,000': describe(applied.many, 'µs'),
      'tick, 1,000': describe(ticked.few, 'µs'),
      'tick, 100,000': describe(ticked.many, 'µs'),
    },
    checks: [check('apply', applied), check('tick', ticked)],
  };
}

/** Both sides do the same work in a round: the small world passes over its actors more often. */
export async function prepare(fighters) {
  const world = await CombatWorld.create(PERIOD_SECONDS);
  world.populate(fighters);
  const cpuTimeFor = (event, work) => {
    const before = world.countOf(event);
    const spentUs = cpuTimeUs(work);
    expectCount(`${event} events`, world.countOf(event) - before, fighters);
    return spentUs;
  };
  const stepHalfAPeriod = () => world.run({ type: 'step', seconds: PERIOD_SECONDS / 2 });
  const slowAll = () =>
    world.forEachFighter((actor) => world.run({ type: 'applyEffect', actor, effect: 'Slow' }));

  return () => {
    let [applyUs, tickUs] = [0, 0];
    for (let done = 0; done < IN_A_ROUND; done += fighters) {
      applyUs += cpuTimeFor('effect.applied', slowAll);
      // Every Slow expires in the first half, and every periodic tick falls in the second.
      cpuTimeFor('effect.removed', stepHalfAPeriod);
      tickUs += cpuTimeFor('attribute.changed', stepHalfAPeriod);
    }
    return { applyUs: applyUs / IN_A_ROUND, tickUs: tickUs / IN_A_ROUND };
  };
}
