// One crowd of walking capsules, and its queries, for the engine and for Rapier alike.
import { nextRandom, seedRandom } from '../../dist/src/engine/kernel/random.js';
import { linkProject } from '../../dist/src/engine/world/link-project.js';
import { CombatWorld, TICK_RATE } from './combat-world.js';

export const CAPSULE = { radius: 34, halfHeight: 88 };
export const AREA_RADIUS = 500;
export const TRACE_LENGTH = 3000;
export const SPEED = 300;
export const QUERIES = 1000;
const SPACING = 500;
// A prime, so that neither the order of spawning nor that of asking follows the ground.
const STRIDE = 7919;

/** Each starts somewhere in a square of its own, so the density is the same for any count. */
export function walkersOf(count) {
  const random = seedRandom(1);
  const side = Math.ceil(Math.sqrt(count));
  const within = (square) => square * SPACING + nextRandom(random) * (SPACING - 2 * CAPSULE.radius);
  return Array.from({ length: count }, (_, index) => {
    const square = (index * STRIDE) % count;
    const angle = nextRandom(random) * 2 * Math.PI;
    return {
      id: `walker-${index}`,
      location: { x: within(square % side), y: within(Math.floor(square / side)), z: CAPSULE.halfHeight },
      yaw: (angle * 180) / Math.PI,
      forward: { x: Math.cos(angle), y: Math.sin(angle), z: 0 },
    };
  });
}

/** Gives a function that names the next walker to ask. */
export function inTurn(walkers) {
  let turn = 0;
  return () => walkers[(turn = (turn + STRIDE) % walkers.length)];
}

/** With `areBlocked` the walkers stop at each other, and otherwise they pass through. */
export async function engineCrowd(count, areBlocked) {
  const collider = { shape: 'Capsule', ...CAPSULE, ...(!areBlocked && { responses: { Pawn: 'Ignore' } }) };
  const definitions = {
    actorClasses: { Walker: { collider } },
    targetingPresets: {
      Area: { tasks: [{ type: 'SelectAOE', shape: 'Sphere', radius: AREA_RADIUS }] },
      Trace: { tasks: [{ type: 'SelectTrace', length: TRACE_LENGTH }] },
    },
  };
  const world = new CombatWorld((await linkProject({ definitions })).content);
  const walkers = walkersOf(count);
  for (const { id, location, yaw, forward } of walkers) {
    const velocity = { x: forward.x * SPEED, y: forward.y * SPEED };
    world.run({ type: 'spawnActor', id, class: 'Walker', location, rotation: { yaw }, velocity });
  }
  const next = inTurn(walkers);
  const ask = (preset) => world.run({ type: 'requestTargets', preset, source: next().id }).results.length;
  return {
    move: () => world.run({ type: 'step', seconds: 1 / TICK_RATE + 1e-6 }),
    area: () => ask('Area'),
    trace: () => ask('Trace'),
  };
}

/** Runs a kind of query `QUERIES` times, and counts what they found. */
export function countHits(query) {
  let hits = 0;
  for (let done = 0; done < QUERIES; done += 1) hits += query();
  return hits;
}
