import type { Using } from '../api.js';
import type { Client } from '../client.js';
import { onAbort, sleep } from '../signals.js';
import type { WorldEvent, WorldScene } from '../stream-types.js';
import type { Subscription } from '../subscription.js';
import { lastTickAt, locationAt } from './actor-changes.js';
import { Listeners, type StopListening } from './listeners.js';
import type { Cue, MirroredActor, MirroredSystem, MirroredWorld, Vector } from './mirror-types.js';
import { Replica } from './replica.js';
import { cooldownAt } from './system-queries.js';
import { WorldClock } from './world-clock.js';

const SYNC_EVERY_MS = 1000;
const SYNC_TIMEOUT_MS = 5000;

type MirrorClient = Using<Client, 'send' | 'subscribe'>;

export interface MirrorOptions {
  /** Closes it, or gives up opening it. */
  readonly signal?: AbortSignal | undefined;
}

export interface MirrorEvents {
  /** After each snapshot and each batch of events. */
  change: void;
  /** Each event, once it has been applied. */
  event: WorldEvent;
  cue: Cue;
  /** All was replaced, and events before it may have been missed. */
  snapshot: WorldScene;
  /** With the reason, unless it was closed from here. */
  end: Error | undefined;
}

/** Follows a world with the client's key or player token. Resolves once it holds the first snapshot. */
export function mirrorWorld(
  client: MirrorClient,
  world: string,
  options: MirrorOptions = {},
): Promise<Mirror> {
  return Mirror.open(client, world, options);
}

/** A live copy of a world. It reconnects by itself, and takes a new snapshot when events were lost. */
export class Mirror {
  readonly clock = new WorldClock();
  /** Rises with each `change`. */
  version = 0;
  /** Why it ended, if the server ended it. */
  error: Error | undefined;
  readonly #listeners = new Listeners<MirrorEvents>();
  readonly #closing = new AbortController();
  #replica!: Replica;
  #subscription: Subscription<`worlds/${string}`> | undefined;

  private constructor(
    private readonly client: MirrorClient,
    readonly id: string,
  ) {}

  static async open(client: MirrorClient, world: string, { signal }: MirrorOptions): Promise<Mirror> {
    const mirror = new Mirror(client, world);
    const opened = new Promise((resolve, reject) => {
      mirror.on('snapshot', resolve);
      mirror.on('end', (error) => reject(error ?? new Error('The mirror was closed before it began.')));
    });
    mirror.refresh();
    mirror.on(
      'end',
      onAbort(signal, () => mirror.close()),
    );
    await opened;
    void mirror.#keepTime();
    return mirror;
  }

  get world(): MirroredWorld {
    return this.#replica.world;
  }

  /** By id, oldest first. The map itself is edited in place. */
  get actors(): ReadonlyMap<string, MirroredActor> {
    return this.#replica.actors;
  }

  /** Whom a player token stands for. */
  get player(): Replica['player'] {
    return this.#replica.player;
  }

  /** The world's time now, in seconds. */
  get time(): number {
    return this.clock.now;
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** The ability system that an actor has or uses. */
  systemOf(actor: string | null | undefined): MirroredSystem | undefined {
    return this.#replica.systemOf(actor);
  }

  /** Where an actor is, with its motion. To draw many, read `time` once and pass it. */
  locationOf(actor: MirroredActor, time = this.time): Vector {
    const { clock, tickRate } = this.world;
    return locationAt(actor, clock === 'Manual' ? lastTickAt(time, tickRate) : time);
  }

  /** In seconds: 0 when it is ready, and null when it has no end that can be seen. */
  cooldownOf(actor: string, ability: string): number | null {
    return cooldownAt(this.systemOf(actor), ability, this.time);
  }

  on<Name extends keyof MirrorEvents>(
    name: Name,
    listener: (value: MirrorEvents[Name]) => void,
  ): StopListening {
    return this.#listeners.add(name, listener);
  }

  /** `on('change')`, in the form that React's `useSyncExternalStore` takes, with `version` as the snapshot. */
  readonly listen = (listener: () => void): StopListening => this.on('change', listener);

  /** Sets the clock, as it does by itself each second. A step of a manual world shows at once after this. */
  async sync(): Promise<void> {
    const [replica, askedAt, before] = [this.#replica, this.clock.localNow(), this.time];
    const options = { signal: this.#closing.signal, timeoutMs: SYNC_TIMEOUT_MS };
    const { time } = await this.client.send('time', { world: this.id }, options);
    if (replica !== this.#replica) return;
    this.clock.sample(askedAt, time);
    if (this.world.clock === 'Manual' && time > before) this.#announce();
  }

  /** Starts again from a new snapshot. */
  refresh(): void {
    if (this.isClosed) return;
    this.#subscription?.close();
    const subscription = this.client.subscribe({ stream: `worlds/${this.id}`, mode: 'CurrentAndFuture' });
    this.#subscription = subscription;
    const end = (error?: Error): void => {
      if (subscription === this.#subscription) this.#end(error);
    };
    this.#follow(subscription).then(() => end(), end);
  }

  close(): void {
    this.#end(undefined);
  }

  async #follow(subscription: Subscription<`worlds/${string}`>): Promise<void> {
    for await (const update of subscription.updates()) {
      if (subscription !== this.#subscription || this.isClosed) return;
      if (update.type === 'snapshot') this.#replace(update.snapshot);
      else if (update.events.length > 0) this.#apply(update.events);
    }
  }

  #replace(scene: WorldScene): void {
    const isFirst = this.version === 0;
    this.#replica = new Replica(scene);
    this.clock.restart(scene.world.time, scene.world.clock === 'Realtime');
    if (!isFirst) this.#trySync();
    this.#listeners.tell('snapshot', scene);
    this.#announce();
  }

  #apply(events: readonly WorldEvent[]): void {
    const owned = this.#ownedSystem();
    const newcomers = new Set<string | undefined>();
    for (const event of events) {
      this.#replica.apply(event);
      this.clock.observe(event.time);
      this.#listeners.tell('event', event);
      if (event.type === 'cue') this.#listeners.tell('cue', event.data);
      if (event.type === 'actor.spawned') newcomers.add(event.data.actor);
    }
    this.#announce();
    // A player who takes over a system, or leaves one, may now see more of it, or less.
    const now = this.#ownedSystem();
    const isTaken = now !== undefined && now !== this.player?.id && !newcomers.has(now);
    const isLeft = owned !== undefined && owned !== this.player?.id && this.actors.has(owned);
    if (now !== owned && (isTaken || isLeft)) this.refresh();
  }

  #ownedSystem(): string | undefined {
    return this.player && this.systemOf(this.player.avatar ?? this.player.id)?.owner;
  }

  #announce(): void {
    this.version += 1;
    this.#listeners.tell('change', undefined);
  }

  /** A break is the subscription's to notice. */
  #trySync(): void {
    this.sync().catch(() => undefined);
  }

  async #keepTime(): Promise<void> {
    while (!this.isClosed) {
      this.#trySync();
      await sleep(SYNC_EVERY_MS, this.#closing.signal).catch(() => undefined);
    }
  }

  #end(error: Error | undefined): void {
    if (this.isClosed) return;
    this.error = error;
    this.#closing.abort();
    this.#subscription?.close();
    this.#listeners.tell('end', error);
    this.#announce();
  }
}
