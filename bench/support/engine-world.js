import { DEFAULT_WORLD_LIMITS } from '../../dist/src/engine/kernel/default-limits.js';
import { createHeader } from '../../dist/src/engine/kernel/header.js';
import { valueOf } from '../../dist/src/engine/kernel/result.js';
import { finish } from '../../dist/src/engine/world/simulation.js';
import { World } from '../../dist/src/engine/world/world.js';

export const TICK_RATE = 30;

/** A manual world. Not a `Simulation`, whose copy of every command and reply would be added to both sides and flatter a ratio. */
export function startWorld(content, onEvent, { features = [], ...settings } = {}) {
  const host = { limits: DEFAULT_WORLD_LIMITS, onEvent, vetoActor: () => undefined };
  const header = createHeader({ clock: 'Manual', durable: false, tickRate: TICK_RATE, ...settings });
  const world = new World(content, host, { id: 'bench', header, records: {}, isForeign: false });
  world.reconcile({ features, loadingMode: { client: true, server: true } });
  valueOf(finish(world.start({ lowered: [], needsHolds: true })));
  return world;
}

/** Writes what has changed as JSON, as a durable world does for each flush. Gives the number of records. */
export function saveChanges(world) {
  const rows = world.takeChanges().map(({ record }) => JSON.stringify(record));
  JSON.stringify(world.header);
  return rows.length;
}
