import { Injectable } from '@nestjs/common';
import type { StopListening } from '../../engine/kernel/emitter.js';
import type { Desired } from '../../protocol/fleet.js';
import { queuedPackets, type Connection } from '../platform/socket/connection.js';
import { AgentStore } from './agent-store.js';
import { Agents } from './agents.js';
import { Desires } from './desires.js';
import { Followers } from './followers.js';

const MOST_QUEUED_PACKETS = 256;

interface Following {
  readonly agents: Map<string, { version: string; readonly stop: StopListening }>;
  /** Those whose news waits for the socket to drain. Only the latest matters, so nothing piles up. */
  readonly owed: Set<string>;
}

/** Pushes desired states to the sockets that follow agents. */
@Injectable()
export class AgentPushes {
  readonly #followings = new WeakMap<Connection, Following>();

  constructor(
    private readonly store: AgentStore,
    private readonly agents: Agents,
    private readonly desires: Desires,
    private readonly followers: Followers,
  ) {}

  /** The following outlasts a deletion, and goes on if the agent registers again. */
  follow(connection: Connection, agent: string, accept: (desired: Desired) => void): void {
    accept(this.desires.answerFor(this.agents.require(agent)).desired);
    if (!connection.connected) return;
    this.unfollow(connection, agent);
    const following = this.#followings.get(connection) ?? this.#start(connection);
    const push = (): void => this.#push(connection, following, agent);
    following.agents.set(agent, { version: '', stop: this.followers.listen(agent, push) });
    push();
  }

  unfollow(connection: Connection, agent: string): void {
    const agents = this.#followings.get(connection)?.agents;
    agents?.get(agent)?.stop();
    agents?.delete(agent);
  }

  #start(connection: Connection): Following {
    const following: Following = { agents: new Map(), owed: new Set() };
    this.#followings.set(connection, following);
    connection.once('disconnect', () => following.agents.forEach(({ stop }) => stop()));
    const payUp = (): void => {
      for (const agent of following.owed) {
        if (queuedPackets(connection).length >= MOST_QUEUED_PACKETS) return;
        following.owed.delete(agent);
        this.#push(connection, following, agent);
      }
    };
    // Engine.IO is still inside its flush when it reports the drain.
    connection.conn.on('drain', () => following.owed.size > 0 && setImmediate(payUp));
    return following;
  }

  #push(connection: Connection, { agents, owed }: Following, id: string): void {
    const [agent, told] = [this.store.get(id), agents.get(id)];
    if (!agent || !told) return;
    const { desired } = this.desires.answerFor(agent);
    if (desired.version === told.version) return;
    if (queuedPackets(connection).length >= MOST_QUEUED_PACKETS) return void owed.add(id);
    told.version = desired.version;
    connection.emit('desired', { agent: id, ...desired });
  }
}
