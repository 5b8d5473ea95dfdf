import type { Situation } from '../../src/engine/actions/situation.js';
import { createHeader, type WorldSettings } from '../../src/engine/kernel/header.js';
import { DEFAULT_WORLD_LIMITS } from '../../src/engine/kernel/default-limits.js';
import type { WorldEvent, WorldLimits } from '../../src/engine/kernel/kernel.js';
import type { TypedEntry } from '../../src/engine/kernel/markers.js';
import type { WorldRecord } from '../../src/engine/kernel/records.js';
import { succeed, valueOf, type Result } from '../../src/engine/kernel/result.js';
import type { linkProject } from '../../src/engine/world/link-project.js';
import { finish } from '../../src/engine/world/simulation.js';
import type { SavedWorld, WorldSnapshot } from '../../src/engine/world/snapshot.js';
import { World } from '../../src/engine/world/world.js';

export type Linked = Awaited<ReturnType<typeof linkProject>>;

/** A world's command, or `{ type: 'activate' | 'deactivate', feature }`. */
export type Move = TypedEntry;

export function throughJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/** One durable world and its host, whose storage hears of nothing but `takeChanges` and the header. */
export class Rig {
  readonly active = new Set<string>();
  readonly lingering = new Set<string>();
  world: World;
  readonly #stored = new Map<string, [kind: string, json: string]>();
  #storedHeader = '';
  #events: WorldEvent[] = [];

  constructor(
    private linked: Linked,
    settings: Partial<WorldSettings> = {},
    private readonly limits: Partial<WorldLimits> = {},
  ) {
    this.world = valueOf(
      this.#open({ header: createHeader({ clock: 'Manual', ...settings }), records: {} }, []),
    );
    this.#flush();
  }

  play(move: Move): Result<unknown> {
    const result = this.#perform(move);
    this.#flush();
    return throughJson(result);
  }

  read(query: TypedEntry): Result<unknown> {
    return throughJson(this.world.read(query));
  }

  snapshot(): WorldSnapshot {
    return valueOf(this.read({ type: 'getSnapshot' })) as WorldSnapshot;
  }

  takeEvents(): WorldEvent[] {
    return throughJson(this.#events.splice(0));
  }

  /** `random` shuffles the records, since a database promises no order. */
  reload({ random = () => 0, linked = this.linked, lowered = [] as string[] } = {}): Result<unknown> {
    const records: Record<string, WorldRecord[]> = {};
    const shuffled = Array.from(this.#stored.values(), (row) => ({ row, key: random() }));
    for (const { row } of shuffled.sort((first, second) => first.key - second.key))
      (records[row[0]] ??= []).push(JSON.parse(row[1]));
    this.linked = linked;
    const opened = this.#open({ header: JSON.parse(this.#storedHeader), records }, lowered);
    if (!opened.ok) return opened;
    this.world = opened.value;
    this.#flush();
    return succeed(null);
  }

  #perform(move: Move): Result<unknown> {
    if (move.type === 'activate') this.active.add(move.feature as string);
    else if (move.type === 'deactivate') this.active.delete(move.feature as string);
    else return finish(this.world.perform(throughJson(move), true));
    return succeed(this.world.reconcile(this.#situation()));
  }

  #open(saved: SavedWorld, lowered: string[]): Result<World> {
    const host = {
      limits: { ...DEFAULT_WORLD_LIMITS, ...this.limits },
      onEvent: (event: WorldEvent) => void this.#events.push(event),
      vetoActor: () => undefined,
    };
    const world = new World(this.linked.content, host, { id: 'world', ...saved, isForeign: false });
    world.reconcile(this.#situation());
    const started = finish(world.start({ lowered, needsHolds: false }));
    return started.ok ? succeed(world) : started;
  }

  #flush(): void {
    this.#storedHeader = JSON.stringify(this.world.header);
    for (const { kind, id, record } of this.world.takeChanges()) {
      if (record) this.#stored.set(`${kind} ${id}`, [kind, JSON.stringify(record)]);
      else this.#stored.delete(`${kind} ${id}`);
    }
  }

  #situation(): Situation {
    const { graph } = this.linked;
    const features = graph.order.map((name) => ({
      name,
      isEverywhere: this.active.has(name),
      lingers: this.lingering.has(name),
      attempt: 0,
      activates: graph.dependenciesOf(name).filter(({ activate }) => activate),
    }));
    return { features, loadingMode: { client: true, server: true } };
  }
}
