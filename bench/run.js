// Runs every benchmark, or those named as arguments. Exits 1 if one misses its target.
import { cpus } from 'node:os';
import { Scope } from './support/scope.js';

// Each is a file in this folder whose `run(scope)` returns { title, rows, checks }.
const BENCHMARKS = [
  'fan-out', // a change's way to its subscribers
  'start-up', // growth with the number of features
  'idle-memory', // a server at rest
  'idle-actors', // what actors with nothing to do add to a tick
  'activation', // growth with the number of actors that a feature reaches
  'batching', // commands in a batch against one to a request
  'cycles', // memory over many activations and deactivations
  'effects', // growth of an effect's cost with the number of actors
  'idle-effects', // what effects that are not due add to a tick
  'actor-memory', // an actor with an ability system
  'targeting', // moves, areas and traces against Rapier's
  'query-growth', // growth of a query's cost with the number of actors
  'fleet-growth', // a change confirmed by 5,000 agents against 500
  'reconnect-storm', // a change while 1,000 agents reconnect
  'kill-switch', // its answer while every worker is saturated
  'rate-of-fire', // a predicting player's shots with latency against those with none
  'frame-time', // the console's pages on a large game against the sample
  'bundle-size', // the SDK in a browser, with and without prediction
];

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !BENCHMARKS.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark "${unknown[0]}". Choose from: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version} on ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of asked.length > 0 ? asked : BENCHMARKS) {
  const { run } = await import(`./${name}.js`);
  const { title, rows, checks } = await Scope.around(run);
  console.log(`\n${name}: ${title}`);
  for (const [label, figure] of Object.entries(rows)) console.log(`  ${label.padEnd(18)}${figure}`);
  for (const { isMet, text } of checks) console.log(`  ${(isMet ? 'met' : 'MISSED').padEnd(18)}${text}`);
  if (checks.some(({ isMet }) => !isMet)) process.exitCode = 1;
}
