import { call } from './servers.js';

const SPAWNS_IN_A_BATCH = 5000;
const HEROES_IN_A_ROW = 100;
/** Heroes are solid, so they stand in rows with room to walk between. */
export const SPACING = 200;

/** Makes a world on a manual clock with this many of the sample's heroes, and returns its URL. */
export async function makeWorld(server, heroes, settings = {}) {
  const { id } = JSON.parse(await call('POST', `${server}/v1/worlds`, { clock: 'Manual', ...settings }));
  const world = `${server}/v1/worlds/${id}`;
  for (let first = 0; first < heroes; first += SPAWNS_IN_A_BATCH) {
    const spawns = Array.from({ length: Math.min(SPAWNS_IN_A_BATCH, heroes - first) }, (_, index) => ({
      type: 'spawnActor',
      id: `hero-${first + index}`,
      class: 'Hero',
      location: placeOf(first + index),
    }));
    await runBatch(world, spawns);
  }
  return world;
}

function placeOf(index) {
  return { x: (index % HEROES_IN_A_ROW) * SPACING, y: Math.floor(index / HEROES_IN_A_ROW) * SPACING };
}

/** A batch answers 200 whatever became of its commands, so this throws if one was refused. */
export async function runBatch(world, commands) {
  const { results } = JSON.parse(await call('POST', `${world}/commands`, { commands }));
  const refused = results.find(({ ok }) => !ok);
  if (refused) throw new Error(`A command was refused: ${refused.error.detail}`);
}

export async function readActor(world, id) {
  return JSON.parse(await call('GET', `${world}/actors/${id}`));
}

/** Ends with an empty step, which a durable world answers only once all before it is on disk. */
export async function switchWinter(server, world, verb) {
  const { state } = JSON.parse(await call('POST', `${server}/v1/features/Winter/${verb}?wait=100`));
  if (state !== (verb === 'activate' ? 'Active' : 'Loaded')) throw new Error(`Winter is still ${state}`);
  await call('POST', `${world}/step`, { seconds: 0 });
}

export async function expectTrail(world, id, isExpected) {
  const { components } = await readActor(world, id);
  if (components.some(({ name }) => name === 'SnowTrail') !== isExpected)
    throw new Error(`${id} ${isExpected ? 'lacks' : 'still has'} its SnowTrail`);
}

/** Makes a realtime world with the sample's player states `player-0` and up, and returns its URL. */
export async function makeArena(server, players, settings = {}) {
  const { id } = JSON.parse(await call('POST', `${server}/v1/worlds`, settings));
  const world = `${server}/v1/worlds/${id}`;
  await runBatch(
    world,
    Array.from({ length: players }, (_, index) => ({
      type: 'spawnActor',
      id: `player-${index}`,
      class: 'ArenaPlayer',
    })),
  );
  return world;
}

/** A command that makes one `attribute.changed`, unless the shield already has that value. */
export function setShield(player, base) {
  return { type: 'setAttribute', actor: `player-${player}`, attribute: 'Shield', base };
}
