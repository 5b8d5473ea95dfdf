import { countHits, engineCrowd } from './support/crowd.js';
import { startSide } from './support/engine-process.js';
import {
  alternate,
  atLeast,
  atMost,
  beside,
  cpuTimeUs,
  describe,
  labelled,
  summarize,
} from './support/measure.js';
import { rapierCrowd } from './support/rapier-crowd.js';

const WALKERS = 10_000;
const TICKS_IN_A_ROUND = 4;
const WARM_UP = 5;
const PARTS = ['move', 'areas', 'traces'];

export async function run(scope) {
  const [rows, checks] = [{}, []];
  for (const [scene, areBlocked] of [
    ['blocked', true],
    ['passing', false],
  ]) {
    const samples = { engine: [], rapier: [] };
    const side = async (name) => {
      const take = await startSide(scope, import.meta.url, { name, areBlocked });
      return async (round) => {
        const sample = await take(round);
        if (round >= WARM_UP) samples[name].push(sample);
        return sample.move + sample.areas + sample.traces;
      };
    };
    const sides = { engine: await side('engine'), rapier: await side('rapier') };
    const ticks = await alternate(sides, { warmUp: WARM_UP, rounds: 11 });
    const total = (name, field) => samples[name].reduce((sum, sample) => sum + sample[field], 0);
    for (const name of Object.keys(sides)) {
      const medianOf = (part) => summarize(samples[name].map((sample) => sample[part])).median;
      const parts = PARTS.map((part) => `${part} ${medianOf(part).toFixed(1)}`).join(', ');
      const hits = `${total(name, 'areaHits')} area hits, ${total(name, 'traceHits')} trace hits`;
      rows[`${scene}, ${name}`] = `${describe(ticks[name], 'ms')}: ${parts}; ${hits}`;
    }
    const mismatch = (field) => 100 * Math.abs(total('engine', field) / total('rapier', field) - 1);
    checks.push(
      beside(
        'Rapier',
        `A tick and its queries, ${scene}`,
        10,
        labelled(`${scene}, speed`, atLeast(ticks.rapier.median / ticks.engine.median, 3, 'x')),
      ),
      labelled(
        `${scene}, hits differ by`,
        atMost(Math.max(mismatch('areaHits'), mismatch('traceHits')), 1, '%'),
      ),
    );
  }
  return {
    title:
      'CPU time of a tick of 10,000 moving actors, 1,000 areas and 1,000 traces, beside Rapier (engine alone)',
    rows,
    checks,
  };
}

export async function prepare({ name, areBlocked }) {
  const crowd = await (name === 'engine' ? engineCrowd : rapierCrowd)(WALKERS, areBlocked);
  const shareMs = (work) => cpuTimeUs(work) / 1000 / TICKS_IN_A_ROUND;
  return () => {
    const sample = { move: 0, areas: 0, traces: 0, areaHits: 0, traceHits: 0 };
    for (let tick = 0; tick < TICKS_IN_A_ROUND; tick += 1) {
      sample.move += shareMs(crowd.move);
      sample.areas += shareMs(() => (sample.areaHits += countHits(crowd.area)));
      sample.traces += shareMs(() => (sample.traceHits += countHits(crowd.trace)));
    }
    return sample;
  };
}
