import { CombatWorld } from './support/combat-world.js';
import { startSide } from './support/engine-process.js';
import { alternate, cpuTimeUs, describe, expectCount, summarize } from './support/measure.js';

const FIGHTERS = 1000;
const PASSES = 5;
const WARM_UP = 3;

const COMMANDS = {
  updateActor: (actor, pass) => ({ type: 'updateActor', actor, location: { x: pass + 0.5, y: 2.5 } }),
  applyEffect: (actor) => ({ type: 'applyEffect', actor, effect: 'Slow' }),
  activateAbility: (actor) => ({ type: 'activateAbility', actor, ability: 'Strike' }),
};

export async function run(scope) {
  const [samples, sides] = [{}, {}];
  for (const type of Object.keys(COMMANDS)) {
    const take = await startSide(scope, import.meta.url, type);
    samples[type] = [];
    sides[type] = async (round) => {
      const sample = await take();
      if (round >= WARM_UP) samples[type].push(sample);
      return sample.run;
    };
  }
  const times = await alternate(sides, { warmUp: WARM_UP, rounds: 11 });
  const rowOf = (type) => {
    const medianOf = (part) => summarize(samples[type].map((sample) => sample[part])).median.toFixed(1);
    return `${describe(times[type], 'µs')}; reply and events as JSON ${medianOf('answer')}; record as JSON ${medianOf('save')}`;
  };
  return {
    title: 'CPU time of one command in a durable world of 1,000 fighters (engine alone)',
    rows: Object.fromEntries(Object.keys(COMMANDS).map((type) => [type, rowOf(type)])),
    checks: [],
  };
}

export async function prepare(type) {
  let output = [];
  const world = await CombatWorld.create(1_000_000, {
    durable: true,
    onEvent: (event) => output.push(event),
  });
  world.populate(FIGHTERS);
  const shareUs = (work) => cpuTimeUs(work) / PASSES / FIGHTERS;
  return () => {
    const sample = { run: 0, answer: 0, save: 0 };
    for (let pass = 0; pass < PASSES; pass += 1) {
      // Lets the last pass's effects expire.
      world.run({ type: 'step', seconds: 1 });
      world.save();
      output = [];
      sample.run += shareUs(() =>
        world.forEachFighter((actor) => output.push(world.run(COMMANDS[type](actor, pass)))),
      );
      sample.answer += shareUs(() => output.forEach((each) => JSON.stringify(each)));
      sample.save += shareUs(() => expectCount('saved records', world.save(), FIGHTERS));
    }
    return sample;
  };
}
