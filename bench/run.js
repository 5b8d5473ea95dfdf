// Runs every benchmark, or those named as arguments. Exits 1 if one misses its target.
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { peerChecks, peerTable } from './support/peer-table.js';
import { Scope } from './support/scope.js';

// Each is a file in this folder whose `run(scope)` returns { title, rows, checks }, or { skipped }.
const BENCHMARKS = [
  'change-latency', // a change's way to 500 subscribers, beside etcd
  'change-rate', // durable changes a second, beside etcd
  'command-latency', // a command's way to 500 players, beside Colyseus
  'event-rate', // events delivered a second, beside bare ws
  'requests', // a read and a command, beside an empty Nest route
  'durable-batches', // batched commands with and without the disk
  'growth', // time and memory at ten times the usual size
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
  'periodic-damage', // a periodic effect's tick against a plain loop
  'command-cost', // one command, its reply and its record
  'arena-matches', // matches of the sample game that one core holds
  'targeting', // moves, areas and traces against Rapier's
  'query-growth', // growth of a query's cost with the number of actors
  'fleet-growth', // a change confirmed by 5,000 agents against 500
  'reconnect-storm', // a change while 1,000 agents reconnect
  'kill-switch', // its answer while every worker is saturated
  'cluster-latency', // a change's way to subscribers on another process against the same
  'cluster-takeover', // from a process's end until another leads and has its world
  'cluster-costs', // CPU, memory and bytes for each agent and world on PostgreSQL
  'rate-of-fire', // a predicting player's shots with latency against those with none
  'frame-time', // the console's pages on a large game against the sample
  'bundle-size', // the SDK in a browser, with and without prediction
  'stalled-subscriber', // the others' latency beside subscribers that never read
  'steady-memory', // memory under ten minutes of mixed load
];
const RESULTS = new URL('./results.json', import.meta.url);

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !BENCHMARKS.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark "${unknown[0]}". Choose from: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}

const machine = `Node ${process.version} on ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}`;
const benchmarks = [];
console.log(machine);
for (const name of asked.length > 0 ? asked : BENCHMARKS) {
  const { run } = await import(`./${name}.js`);
  const result = await Scope.around(run);
  const { title, skipped, rows = {}, checks = [] } = result;
  console.log(`\n${name}: ${skipped ? `SKIPPED. ${skipped}` : title}`);
  for (const [label, figure] of Object.entries(rows)) console.log(`  ${label.padEnd(17)} ${figure}`);
  for (const { isMet, text } of checks) console.log(`  ${(isMet ? 'met' : 'MISSED').padEnd(17)} ${text}`);
  if (checks.some(({ isMet }) => !isMet)) process.exitCode = 1;
  benchmarks.push({ name, ...result });
  writeFileSync(RESULTS, `${JSON.stringify({ machine, benchmarks }, null, 2)}\n`);
}

const besidePeers = peerChecks(benchmarks);
if (besidePeers.length > 0) console.log(`\n${peerTable(besidePeers)}`);
console.log('\nThe figures are also in bench/results.json.');
