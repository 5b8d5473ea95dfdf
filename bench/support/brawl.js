// A match of the sample's Brawl on the engine alone, with scripted players who have a player's rights.
import { fileURLToPath } from 'node:url';
import { DEFAULT_CONTENT_LIMITS } from '../../dist/src/content/limits.js';
import { loadProject } from '../../dist/src/content/load-project.js';
import { nextRandom, seedRandom } from '../../dist/src/engine/kernel/random.js';
import { valueOf } from '../../dist/src/engine/kernel/result.js';
import { contentOf } from '../../dist/src/engine/world/loaded-project.js';
import { finish } from '../../dist/src/engine/world/simulation.js';
import { saveChanges, startWorld, TICK_RATE } from './engine-world.js';

const PLAYERS = 16;
const TICKS_BETWEEN_TURNS = 6;
/** Each is tried a little after its cooldown ends. */
const TICKS_BETWEEN_CASTS = { HurlFireball: 20, HurlVenom: 125, Shockwave: 185 };

export async function loadArena() {
  const folder = fileURLToPath(new URL('../../examples/arena', import.meta.url));
  const project = valueOf(await loadProject(folder, DEFAULT_CONTENT_LIMITS));
  const features = project.graph.order.map((name) => ({
    name,
    isEverywhere: false,
    lingers: false,
    attempt: 0,
    activates: project.graph.dependenciesOf(name).filter(({ activate }) => activate),
  }));
  return { content: contentOf(project), features };
}

export class Brawl {
  #world;
  #players;
  #random;
  #durable;
  #ticks = 0;

  /** It adds what happens to `tally`. */
  constructor({ content, features }, { seed, durable }, tally) {
    this.tally = tally;
    this.#random = seedRandom(seed);
    this.#durable = durable;
    this.#world = startWorld(content, (event) => this.#onEvent(event), { features, seed, durable });
    valueOf(this.#perform({ type: 'setExperience', experience: 'Brawl' }));
    this.#players = Array.from({ length: PLAYERS }, (_, index) => {
      const id = `player-${index}`;
      const location = { x: (index % 8) * 420 - 1470, y: index < 8 ? -800 : 800 };
      const { serial } = valueOf(this.#perform({ type: 'addPlayer', id, location }));
      return { id, serial, location, delay: Math.floor(nextRandom(this.#random) * 1000) };
    });
  }

  tick() {
    this.#ticks += 1;
    for (const player of this.#players) {
      const turn = this.#ticks + player.delay;
      if (turn % TICKS_BETWEEN_TURNS === 0) this.#steer(player);
      for (const ability in TICKS_BETWEEN_CASTS)
        if (turn % TICKS_BETWEEN_CASTS[ability] === 0) this.#cast(player, ability);
    }
    valueOf(this.#perform({ type: 'step', seconds: 1 / TICK_RATE + 1e-6 }));
    if (this.#durable) saveChanges(this.#world);
  }

  #steer(player) {
    const angle = nextRandom(this.#random) * 2 * Math.PI;
    const moved = this.#send(player, {
      type: 'moveActor',
      actor: player.id,
      direction: { x: Math.cos(angle), y: Math.sin(angle) },
      rotation: { yaw: (angle * 180) / Math.PI },
    });
    if (!moved.ok) return;
    player.location = moved.value.location;
    this.tally.moves += 1;
  }

  /** At where some player last turned. */
  #cast(player, ability) {
    const { location } = this.#players[Math.floor(nextRandom(this.#random) * PLAYERS)];
    const cast = this.#send(player, { type: 'activateAbility', actor: player.id, ability, location });
    if (cast.ok) this.tally.casts += 1;
  }

  /** It may be refused, since the player may be dead, stunned or out of mana. */
  #send({ id, serial }, command) {
    const reply = this.#perform({ type: 'runAsPlayer', player: id, serial, command });
    this.tally.bytes += JSON.stringify(reply).length;
    this.tally.commands += 1;
    return reply;
  }

  #perform(command) {
    return finish(this.#world.perform(command, true));
  }

  #onEvent(event) {
    if (event.type === 'world.limit-exceeded') throw new Error('A match ran out of its work budget');
    this.#world?.sightOf(event);
    this.tally.bytes += JSON.stringify(event).length;
    this.tally.events += 1;
    if (event.type === 'actor.destroyed' && event.data.class === 'Mage') this.tally.deaths += 1;
  }
}
