import { createHash } from 'node:crypto';
import { CombatWorld, inStrides, POISON_DAMAGE } from './support/combat-world.js';
import { startSide } from './support/engine-process.js';
import { alternate, atMost, beside, cpuTimeUs, describe, expectCount } from './support/measure.js';

const FIGHTERS = 10_000;
const PERIOD_US = 1_000_000;
const APART_US = 50;
const PERIODS_IN_A_ROUND = 30;

export async function run(scope) {
  const digests = { engine: [], loop: [] };
  const side = async (name) => {
    const take = await startSide(scope, import.meta.url, name);
    return async () => {
      const { tickNs, digest } = await take();
      digests[name].push(digest);
      return tickNs;
    };
  };
  const { engine, loop } = await alternate(
    { engine: await side('engine'), loop: await side('loop') },
    { warmUp: 3, rounds: 11 },
  );
  const differing = digests.engine.findIndex((digest, round) => digest !== digests.loop[round]);
  if (differing >= 0) throw new Error(`The two sides' events differ in round ${differing}`);
  return {
    title:
      'CPU time of one tick of periodic damage among 10,000 fighters, beside a plain loop (engine alone)',
    rows: { engine: describe(engine, 'ns'), 'plain loop': describe(loop, 'ns') },
    checks: [
      beside('a plain loop', 'A tick of periodic damage', 3, atMost(engine.median / loop.median, 10, 'x')),
    ],
  };
}

/** Both sides put their events in a list, which is dropped after each period. */
export async function prepare(name) {
  let events = [];
  const runPeriod = await (name === 'engine' ? onTheEngine : inALoop)((event) => events.push(event));
  return () => {
    const spentUs = cpuTimeUs(() => {
      for (let period = 0; period < PERIODS_IN_A_ROUND; period += 1) {
        events = [];
        runPeriod();
        expectCount('events', events.length, 2 * FIGHTERS);
      }
    });
    // Each health follows from the one before, so the last period vouches for the sums of the others.
    const digest = createHash('sha256').update(JSON.stringify(events)).digest('hex');
    return { tickNs: (1000 * spentUs) / PERIODS_IN_A_ROUND / FIGHTERS, digest };
  };
}

const poisonerOf = (index) => `fighter-${(index + 1) % FIGHTERS}`;
// Enough that nobody's health runs out, after which there would be no change to report.
const healthOf = (index) => 10_000.3 + index;

async function onTheEngine(onEvent) {
  const world = await CombatWorld.create(PERIOD_US / 1e6, { onEvent });
  world.spawn(FIGHTERS);
  for (const index of inStrides(FIGHTERS)) {
    const actor = `fighter-${index}`;
    world.run({ type: 'updateActor', actor, attributes: { Health: healthOf(index) } });
    world.run({ type: 'applyEffect', actor, effect: 'Haste' });
    world.run({ type: 'applyEffect', actor, effect: 'Poison', source: poisonerOf(index) });
    world.run({ type: 'step', seconds: APART_US / 1e6 });
  }
  return () => world.run({ type: 'step', seconds: PERIOD_US / 1e6 });
}

/** It knows that all have one period, so it needs no timers, and walks its list in the order of memory. */
function inALoop(onEvent) {
  const fighters = Array.from(inStrides(FIGHTERS), (index, turn) => ({
    id: `fighter-${index}`,
    poisoner: poisonerOf(index),
    health: healthOf(index),
    maxHealth: 1e6 + index + 0.3,
    dueUs: turn * APART_US + PERIOD_US,
  }));
  return () => {
    for (const fighter of fighters) {
      const { id: actor, poisoner: source, health: previous } = fighter;
      const health = Math.max(0, Math.min(fighter.maxHealth, previous - POISON_DAMAGE));
      const time = fighter.dueUs / 1e6;
      fighter.health = health;
      fighter.dueUs += PERIOD_US;
      onEvent({
        type: 'attribute.changed',
        time,
        data: {
          actor,
          attribute: 'Health',
          base: health,
          current: health,
          previous,
          effect: 'Poison',
          source,
        },
      });
      onEvent({ type: 'effect.executed', time, data: { actor, effect: 'Poison', source } });
    }
  };
}
