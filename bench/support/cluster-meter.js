import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { summarize } from './measure.js';
import { queryPostgres } from './postgres.js';

/** Linux gives CPU time in hundredths of a second, whatever the kernel's own tick. */
const TICK_US = 10_000;
const [WARM_UP, ROUNDS] = [2, 5];
/** For what a process sends to the others after it has answered. */
const SETTLE_MS = 300;

const READ_DATABASE = `SELECT revision::float8, (pg_current_wal_lsn() - '0/0')::float8 AS wal,
  (SELECT coalesce(sum(octet_length(notices)), 0) FROM journal WHERE revision > $1)::float8 AS journal FROM control`;

/** Of a process and its children, those that have ended included. */
function cpuUsOf(root) {
  let ticks = 0;
  for (const pid of readdirSync('/proc').filter(Number)) {
    const fields = readStat(pid);
    if (Number(pid) === root || Number(fields[1]) === root)
      ticks += fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  }
  return ticks * TICK_US;
}

function readStat(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1).split(' ');
  } catch {
    return [];
  }
}

/** Counts what work costs a cluster: µs of CPU for each named server and `postgres`, and `journal` and `wal` bytes. */
export class ClusterMeter {
  #atRest = {};

  constructor(postgres, servers) {
    this.url = postgres.url;
    const pids = Object.entries(servers).map(([name, { child }]) => [name, child.pid]);
    this.pids = [...pids, ['postgres', postgres.pid]];
  }

  /** Gives what a second at rest costs, which is then taken off all later figures. */
  async tare(seconds) {
    this.#atRest = {};
    this.#atRest = await this.measure(() => sleep(seconds * 1000));
    return this.#atRest;
  }

  /** Medians, for each of the `count` things that a call of `work` does, or else for each second. */
  async measure(work, count) {
    const rounds = [];
    for (let round = 0; round < WARM_UP + ROUNDS; round += 1) rounds.push(await this.#spend(work));
    const costOf = (name) =>
      rounds
        .slice(WARM_UP)
        .map(
          ({ spent, seconds }) => (spent[name] - (this.#atRest[name] ?? 0) * seconds) / (count ?? seconds),
        );
    return Object.fromEntries(
      Object.keys(rounds[0].spent).map((name) => [name, summarize(costOf(name)).median]),
    );
  }

  async #spend(work) {
    const [first] = await queryPostgres(this.url, READ_DATABASE, [Number.MAX_SAFE_INTEGER]);
    const [before, startedAtMs] = [this.pids.map(([, pid]) => cpuUsOf(pid)), performance.now()];
    await work();
    await sleep(SETTLE_MS);
    const cpu = this.pids.map(([name, pid], index) => [name, cpuUsOf(pid) - before[index]]);
    const seconds = (performance.now() - startedAtMs) / 1000;
    const [{ journal, wal }] = await queryPostgres(this.url, READ_DATABASE, [first.revision]);
    return { spent: { ...Object.fromEntries(cpu), journal, wal: wal - first.wal }, seconds };
  }
}
