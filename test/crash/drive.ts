import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempProject } from '../fixtures/temp-project.js';
import type { Env } from '../support/program.js';
import { anyClient, eventually, Member } from './deployment.js';
import { Dice } from './dice.js';
import { FILES, isAtRest, readRemains, setUp, STREAMS } from './game.js';
import type { History } from './history.js';
import { Subscriber, TRANSPORTS } from './subscriber.js';
import { Writer } from './writer.js';

const WRITERS_FOR_A_STREAM = 3;
const MOST_WRITES_BEFORE_A_KILL = 60;
const MOST_JITTER_MS = 20;
const MOST_RECOVERY_MS = 250;

type Remains = Pick<History, 'control' | 'worlds'>;

export interface Plan {
  readonly seed: number;
  readonly kills: number;
  /** What is done each time, in place of killing any one member. */
  readonly strike?: (count: number, dice: Dice) => Promise<void>;
}

export interface Run {
  readonly history: History;
  readonly counts: Readonly<Record<'acknowledged' | 'interrupted' | 'events', number>>;
}

/** What every process needs, apart from its `--db`. */
export function gameArguments(): string[] {
  // The whole control stream is kept, to compare with. A starved worker is not a stuck one.
  return ['--project', tempProject(FILES), '--max-history-events', '1000000', '--max-stall-seconds', '600'];
}

export function oneServer(firstEnv?: Env): Member {
  return new Member([...gameArguments(), '--db', join(tempProject({}), 'gameplane.db')], firstEnv);
}

/** Kills members, one at a time, under a load that goes to all of them. The seed fixes the choices, not the timing. */
export async function drive(members: readonly Member[], { seed, kills, strike }: Plan): Promise<Run> {
  const dice = new Dice(seed);
  const balancer = dice.fork();
  for (const member of members) await member.launch();
  for (const member of members) await member.ready();
  await setUp(await anyClient(members, balancer));

  const writers = STREAMS.flatMap((stream, index) =>
    Array.from(
      { length: WRITERS_FOR_A_STREAM },
      (_, each) => new Writer(`w${index}.${each}`, stream, members, dice.fork()),
    ),
  );
  const subscribers = STREAMS.flatMap((stream) =>
    TRANSPORTS.map((transport) => new Subscriber(transport, stream, members, dice.fork())),
  );
  const [writing, reading] = [new AbortController(), new AbortController()];
  const written = Promise.all(writers.map((writer) => writer.run(writing.signal)));
  const read = Promise.all(subscribers.map((subscriber) => subscriber.run(reading.signal)));

  const script = async (): Promise<Remains> => {
    for (let kill = 0; kill < kills; kill += 1) {
      writing.signal.throwIfAborted();
      if (kill > 0 && dice.oneIn(5)) await sleep(dice.below(MOST_RECOVERY_MS));
      else await awaitTraffic(members, writers, dice);
      await (strike?.(kill, dice) ?? restart(dice.pick(members)));
    }
    writing.abort();
    await written;
    for (const stream of STREAMS) await awaitDelivery(stream, writers, subscribers);
    const client = await anyClient(members, balancer);
    // On a busy machine a lease may run out unbidden.
    return eventually(
      'everything to settle',
      async () => (await isAtRest(client).catch(unlessBusy)) && readRemains(client).catch(unlessBusy),
    );
  };
  try {
    // A client throws when it meets a refusal that it should never get.
    const remains = await new Promise<Remains>((resolve, reject) => {
      script().then(resolve, reject);
      Promise.all([written, read]).catch(reject);
    });
    const stretches = structuredClone(subscribers.flatMap((subscriber) => subscriber.stretches));
    return {
      history: { writes: writers.flatMap((writer) => writer.writes), stretches, ...remains },
      counts: {
        acknowledged: sum(
          writers.map((writer) => writer.writes.filter(({ answers }) => answers.length > 0).length),
        ),
        interrupted: sum(writers.map((writer) => writer.interrupted)),
        events: sum(stretches.map(({ events }) => events.length)),
      },
    };
  } finally {
    writing.abort();
    reading.abort();
  }
}

export async function restart(victim: Member, signal?: NodeJS.Signals): Promise<void> {
  victim.requireAlive();
  await victim.kill(signal);
  await victim.launch();
}

function unlessBusy(error: Error): undefined {
  if (!error.message.includes('answered 503')) throw error;
}

/** Counts writes and not time, so that a slow machine tests as much as a fast one. */
async function awaitTraffic(
  members: readonly Member[],
  writers: readonly Writer[],
  dice: Dice,
): Promise<void> {
  const before = writers.map((writer) => writer.acknowledged);
  const wanted = dice.below(MOST_WRITES_BEFORE_A_KILL);
  await eventually('writes to be acknowledged', () => {
    for (const member of members) member.requireAlive();
    const gains = writers.map((writer, index) => writer.acknowledged - before[index]);
    return gains.every((gain) => gain > 0) && sum(gains) >= wanted;
  });
  await sleep(dice.below(MOST_JITTER_MS));
}

/** A subscriber that has silently stopped hearing has a gap too. */
async function awaitDelivery(
  stream: string,
  writers: readonly Writer[],
  subscribers: readonly Subscriber[],
): Promise<void> {
  const last = await writers.filter((writer) => writer.stream === stream)[0].finish();
  for (const subscriber of subscribers.filter((each) => each.stream === stream))
    await eventually(`${subscriber.transport} to see the last write to ${stream}`, () =>
      subscriber.hasSeen(last),
    );
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
