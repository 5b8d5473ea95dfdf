import { countHits, engineCrowd, QUERIES } from './support/crowd.js';
import { startSide } from './support/engine-process.js';
import { alternate, atMost, cpuTimeUs, describe, labelled } from './support/measure.js';

const PASSES = 10;

export async function run(scope) {
  const [rows, checks] = [{}, []];
  const few = await startSide(scope, import.meta.url, 10_000);
  const many = await startSide(scope, import.meta.url, 100_000);
  for (const kind of ['area', 'trace']) {
    const hits = { few: 0, many: 0 };
    const side = (name, take) => async () => {
      const sample = await take(kind);
      hits[name] += sample.hits;
      return sample.us;
    };
    const times = await alternate(
      { few: side('few', few), many: side('many', many) },
      { warmUp: 3, rounds: 11 },
    );
    // The smaller crowd has more of its walkers at its edge, so they find a little less.
    if (!(Math.abs(hits.many / hits.few - 1) < 0.1))
      throw new Error(`The crowds are not alike: ${hits.few} and ${hits.many} ${kind} hits`);
    rows[`${kind}, 10,000`] = describe(times.few, 'µs');
    rows[`${kind}, 100,000`] = describe(times.many, 'µs');
    checks.push(labelled(kind, atMost(times.many.median / times.few.median, 2, 'x')));
  }
  return { title: 'CPU time of one targeting request, by the number of actors (engine alone)', rows, checks };
}

export async function prepare(count) {
  const crowd = await engineCrowd(count, true);
  // The first query builds the index.
  crowd.area();
  return (kind) => {
    let hits = 0;
    const spentUs = cpuTimeUs(() => {
      for (let pass = 0; pass < PASSES; pass += 1) hits += countHits(crowd[kind]);
    });
    return { us: spentUs / PASSES / QUERIES, hits };
  };
}
