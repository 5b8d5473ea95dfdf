/** Each request that changes a world, as a task whose answer is JSON text. */
import { setExperience } from '../../../engine/actions/set-experience.js';
import { isTask, type Task } from '../../../engine/kernel/command.js';
import { createHeader, type Header } from '../../../engine/kernel/header.js';
import { parseValue, refuseInvalid } from '../../../engine/kernel/issues.js';
import type { WorldHost } from '../../../engine/kernel/kernel.js';
import { foldName } from '../../../engine/kernel/names.js';
import { isPlainObject } from '../../../engine/kernel/plain-data.js';
import { seedRandom } from '../../../engine/kernel/random.js';
import { InvalidRecords, type WorldRecord } from '../../../engine/kernel/records.js';
import { mapResult, succeed, type Result } from '../../../engine/kernel/result.js';
import type { WorldContent } from '../../../engine/kernel/world-content.js';
import { RecordedWorld } from '../../../engine/recording/recorded-world.js';
import type { Tape } from '../../../engine/recording/recorder.js';
import { snapshotSchema, type SavedWorld } from '../../../engine/world/snapshot.js';
import { World } from '../../../engine/world/world.js';
import { toProblem } from '../../../protocol/problems.js';
import { pageToken } from '../../platform/paging.js';
import type { Answer, Opening, StoredRow, WorldRequest } from '../threads/messages.js';

export type Job = Task<string | undefined>;

const MOST_BYTES_OF_VALUES = 64 * 1024 * 1024;

function toAnswer(result: Result<unknown>): Answer {
  return mapResult(result, (value) => JSON.stringify(value));
}

function isPaged(query: object): boolean {
  return (
    'limit' in ('player' in query && 'query' in query && isPlainObject(query.query) ? query.query : query)
  );
}

/** A world pages by bare keys, which are not safe in a URL. */
export function answerQuery(world: World, query: object): Answer {
  return toAnswer(
    mapResult(world.read(query), (value) =>
      isPaged(query) && isPlainObject(value) && typeof value.next === 'string'
        ? { ...value, next: pageToken(value.next) }
        : value,
    ),
  );
}

/** Whether it may have to wait for features to rise, which can take far longer than any flush. */
export function mayAwaitFeatures(request: WorldRequest): boolean {
  const commands =
    request.op === 'batch' ? request.commands : request.op === 'command' ? [request.command] : [];
  const awaiting = foldName(setExperience.type);
  return commands.some(
    (command) =>
      isPlainObject(command) && typeof command.type === 'string' && foldName(command.type) === awaiting,
  );
}

export function* commandJob(world: World, command: unknown, isOperator: boolean): Job {
  const outcome = world.perform(command, isOperator);
  return toAnswer(isTask(outcome) ? yield* outcome : outcome);
}

/** Past a bound on the reply's size, results say only whether each command succeeded. */
export function* batchJob(world: World, commands: readonly unknown[], isOperator: boolean): Job {
  const results: string[] = [];
  let bytes = 0;
  for (const command of commands) {
    const outcome = world.perform(command, isOperator);
    const result = isTask(outcome) ? yield* outcome : outcome;
    const shown = result.ok
      ? bytes > MOST_BYTES_OF_VALUES
        ? { ok: true }
        : result
      : { ok: false, error: toProblem(result.error) };
    const text = JSON.stringify(shown);
    results.push(text);
    bytes += text.length;
    yield { need: 'breath' };
  }
  return succeed(`{"results":[${results.join()}]}`);
}

export function* openingJob(world: World, opening: Opening, lowered: readonly string[]): Job {
  const started = yield* world.start({ lowered, needsHolds: opening.from === 'request' });
  if (!started.ok) return started;
  const experience = opening.from === 'request' ? opening.experience : undefined;
  return experience === undefined
    ? toAnswer(world.read({ type: 'getWorld' }))
    : yield* commandJob(world, { type: 'setExperience', experience }, false);
}

export function buildWorld(
  id: string,
  opening: Opening,
  content: WorldContent,
  host: WorldHost,
  tape: Tape,
): Result<World> {
  const saved =
    opening.from === 'storage' ? succeed(fromRows(opening.header, opening.rows)) : fromRequest(opening);
  try {
    return mapResult(saved, (value) => {
      const origin = { id, ...value, isForeign: opening.from === 'request' };
      return value.header.settings.record
        ? new RecordedWorld(content, host, origin, tape)
        : new World(content, host, origin);
    });
  } catch (thrown) {
    if (!(thrown instanceof InvalidRecords)) throw thrown;
    return refuseInvalid(
      thrown.issues.map(({ path, message }) => ({ path: ['snapshot', 'records', ...path], message })),
    );
  }
}

function fromRows(header: string, rows: readonly StoredRow[]): SavedWorld {
  const records: Record<string, WorldRecord[]> = {};
  for (const { key, data } of rows)
    (records[key.slice(0, key.indexOf(':'))] ??= []).push(JSON.parse(data) as WorldRecord);
  return { header: JSON.parse(header) as Header, records };
}

function fromRequest({
  settings,
  seed,
  snapshot,
}: Extract<Opening, { from: 'request' }>): Result<SavedWorld> {
  if (snapshot === undefined) return succeed({ header: createHeader({ seed, ...settings }), records: {} });
  const parsed = parseValue(snapshotSchema, snapshot);
  if (!parsed.ok)
    return refuseInvalid(parsed.error.map(({ path, message }) => ({ path: ['snapshot', ...path], message })));
  const { header, records } = parsed.value;
  Object.assign(header.settings, settings);
  if (settings.seed !== undefined) header.random = seedRandom(settings.seed);
  return succeed({ header, records });
}
