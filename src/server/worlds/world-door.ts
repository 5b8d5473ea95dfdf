import { Injectable } from '@nestjs/common';
import { succeed } from '../../engine/kernel/result.js';
import type { Caller } from '../platform/auth/caller.js';
import { Config } from '../platform/config.js';
import { keyOf, Receipts, type Idempotency } from '../platform/database/receipts.js';
import { refusal, RefusalError, unwrap } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { Lanes } from '../platform/lanes.js';
import { flagOf } from '../platform/limits.js';
import { keyOfPageToken } from '../platform/paging.js';
import type { Answer, Sender, WorldRequest } from './threads/messages.js';
import { refuseLongQueue, type Outcome } from './world-run.js';
import { Worlds } from './worlds.js';

type Writer = Pick<Write, 'caller' | 'idempotency'>;
type Json = string | undefined;

/** The world decides what a player may do, since only it knows whose avatar an actor is. */
function commandOf<Command>({ player }: Caller, command: Command): Command | object {
  return player ? { type: 'runAsPlayer', player: player.actor, serial: player.serial, command } : command;
}

function senderOf(caller: Caller): Sender {
  return { isOperator: caller.has('operator'), player: caller.player?.actor };
}

/** The way from a route or a socket message to a world. Answers are JSON text, and refusals are thrown. */
@Injectable()
export class WorldDoor {
  /** By idempotency key: the request that is using it now. */
  readonly #underWay = new Map<string, Promise<unknown>>();
  /** By world: the writes that are having their keys looked up, and the later ones that must not overtake them. */
  readonly #admissions = new Lanes();

  constructor(
    private readonly config: Config,
    private readonly receipts: Receipts,
    private readonly worlds: Worlds,
  ) {}

  async read(world: string, asked: object, caller?: Caller): Promise<Json> {
    return unwrap((await this.ask(world, asked, caller)).answer);
  }

  /** A read, with the position in the world's stream at which it is exact. */
  ask(world: string, asked: object, caller?: Caller): Promise<Outcome> {
    caller?.requireWorld(world);
    const query =
      'page' in asked && typeof asked.page === 'string'
        ? { ...asked, page: keyOfPageToken(asked.page) }
        : asked;
    const entry = this.worlds.require(world);
    if (entry.undoing) return entry.undoing.then(() => this.ask(world, asked, caller));
    const { run } = entry;
    if (!caller?.player) return run.ask({ op: 'read', query });
    const { actor: player, serial, allowance } = caller.player;
    return allowance.read(
      () => run.ask({ op: 'read', query: { type: 'readAsPlayer', player, serial, query } }),
      ({ answer }) => (answer.ok && answer.value?.length) || 0,
    );
  }

  command(world: string, command: object, writer: Writer): Promise<Json> {
    const { caller } = writer;
    caller.requireWorld(world);
    const sent = commandOf(caller, command);
    return this.#write(world, { op: 'command', command: sent, ...senderOf(caller) }, writer);
  }

  /** For a command whose caller must know that it was answered from a receipt. */
  async commandOnce(
    world: string,
    command: object,
    { idempotency }: Writer,
  ): Promise<{ json: Json; isRepeat: boolean }> {
    let isRepeat = true;
    const json = await this.#once(world, idempotency, async () => {
      isRepeat = false;
      const request = { op: 'command', command, isOperator: false } as const;
      return (await this.worlds.require(world).run.ask(request, idempotency)).answer;
    });
    return { json, isRepeat };
  }

  batch(world: string, commands: readonly unknown[], writer: Writer): Promise<Json> {
    const { caller } = writer;
    caller.requireWorld(world);
    const limit = this.config.limits.maxBatchCommands;
    if (commands.length > limit)
      throw refusal(
        'too_large',
        `A batch may hold ${limit} commands (${flagOf('maxBatchCommands')}). Split it.`,
      );
    // The request itself was counted as one.
    caller.player?.allowance.spend(Math.max(0, commands.length - 1));
    const sent = commands.map((command) => commandOf(caller, command));
    return this.#write(world, { op: 'batch', commands: sent, ...senderOf(caller) }, writer);
  }

  create(body: Parameters<Worlds['create']>[0], { idempotency }: Writer): Promise<Json> {
    // A world with no id yet has nothing to keep in order with.
    const lane = body.id ?? (idempotency ? keyOf(idempotency) : '');
    return this.#once(lane, idempotency, () => this.worlds.create(body, idempotency));
  }

  delete(world: string, { idempotency }: Writer): Promise<Json> {
    return this.#once(world, idempotency, async () => {
      await this.worlds.delete(world, idempotency);
      return succeed(undefined);
    });
  }

  /** Loading changes nothing that a repeat could change again, so its receipt need not outlive the process. */
  reload(world: string, { idempotency }: Writer): Promise<Json> {
    return this.#once(world, idempotency, async () => {
      const entry = this.worlds.require(world);
      const answer =
        entry.status === 'Running'
          ? succeed(await this.read(world, { type: 'getWorld' }))
          : await entry.load();
      if (idempotency && answer.ok) this.receipts.keepInMemory({ idempotency, answer });
      return answer;
    });
  }

  #write(world: string, request: WorldRequest, { idempotency }: Writer): Promise<Json> {
    return this.#once(
      world,
      idempotency,
      async () => (await this.worlds.require(world).run.ask(request, idempotency)).answer,
    );
  }

  /** Sends a write unless its key has an answer already, and keeps the writes to one world in order. */
  async #once(
    world: string,
    idempotency: Idempotency | undefined,
    send: () => Promise<Answer>,
  ): Promise<Json> {
    const ahead = this.#admissions.waitingIn(world);
    if (ahead === 0 && !idempotency) return unwrap(await send());
    const limit = this.config.limits.maxQueuedWrites;
    if (ahead >= limit) throw new RefusalError(refuseLongQueue(limit).error);
    const twin = idempotency && this.#underWay.get(keyOf(idempotency));

    const admitted = this.#admissions.take(world, async () => {
      await twin;
      const receipt = await this.receipts.find<Answer>(idempotency);
      return { answering: receipt ? receipt.answer : send() };
    });
    const answered = admitted.then(({ answering }) => answering);
    if (idempotency) track(this.#underWay, keyOf(idempotency), answered);
    return unwrap(await answered);
  }
}

/** Keeps `work` in the map, as a promise that never rejects, until it ends or a later one takes its place. */
function track(map: Map<string, Promise<unknown>>, key: string, work: Promise<unknown>): void {
  const ended: Promise<unknown> = work
    .catch(() => undefined)
    .finally(() => map.get(key) === ended && map.delete(key));
  map.set(key, ended);
}
