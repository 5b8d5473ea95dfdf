import type { MirroredActor } from '../../client/index.js';
import type { Player } from '../../client/world/prediction/index.js';
import type { Point } from '../scene/draw-looks.js';
import { Looks } from '../scene/looks.js';
import { screenOf, type AbilitySlot, type Screen } from './screen.js';

/** An ability that only the server can refuse is tried this often while its key is held. */
const RETRY_MS = 100;

/** Turns what is held into a player's commands, by the world's own mappings. */
export class Controls {
  /** Where the mouse is in the world, while it is over the stage. */
  pointer: Point | undefined;
  /** The way that a finger steers, while one does. */
  stick: Point | undefined;
  /** The input tag of each key or button that is down. */
  readonly #held = new Map<string, string>();
  readonly #triedAt = new Map<string, number>();
  readonly #looks = new Looks();
  #read: { readonly from: MirroredActor | undefined; readonly screen: Screen } | undefined;

  constructor(readonly player: Player) {}

  get screen(): Screen {
    const from = this.player.mirror.actors.get(this.player.id);
    if (!this.#read || this.#read.from !== from) this.#read = { from, screen: screenOf(from ?? {}) };
    return this.#read.screen;
  }

  /** Gives whether the key means anything in this game. `at` aims it, this once. */
  press(key: string, input = this.screen.keys.get(key), at?: Point): boolean {
    if (input === undefined) return false;
    if (this.#held.has(key)) return true;
    this.#held.set(key, input);
    if (this.#isPlain(input)) void this.player.press(input);
    // Now, or a tap between two frames would be lost.
    this.act(at);
    return true;
  }

  release(key: string): void {
    const input = this.#held.get(key);
    if (input === undefined) return;
    this.#held.delete(key);
    if (this.#isPlain(input)) void this.player.release(input);
    this.act();
  }

  /** A window that loses the focus never hears of a key's release. */
  releaseAll(): void {
    this.stick = undefined;
    for (const key of this.#held.keys()) this.release(key);
    this.act();
  }

  /** For each frame. */
  act(at?: Point): void {
    const { directions, abilities } = this.screen;
    const inputs = new Set(this.#held.values());
    let { x, y } = this.stick ?? { x: 0, y: 0 };
    for (const [input, way] of directions) if (inputs.has(input)) [x, y] = [x + way.x, y + way.y];
    const rotation = x === 0 && y === 0 ? undefined : { yaw: (Math.atan2(y, x) * 180) / Math.PI };
    this.player.move({ x, y }, rotation);
    for (const slot of abilities) if (inputs.has(slot.input)) this.#use(slot, at);
  }

  #use({ ability, range }: AbilitySlot, at: Point | undefined): void {
    const now = performance.now();
    if (this.player.cooldownOf(ability) !== 0 || now - (this.#triedAt.get(ability) ?? -Infinity) < RETRY_MS)
      return;
    this.#triedAt.set(ability, now);
    const location = range === undefined ? undefined : (at ?? this.pointer ?? this.#guessAim(range));
    void this.player.activate(ability, location && { location });
  }

  /** With no pointer: at the nearest thing with a bar that is not a teammate, or else straight ahead. */
  #guessAim(range: number): Point | undefined {
    const { avatar, mirror } = this.player;
    if (!avatar) return undefined;
    const from = mirror.locationOf(avatar);
    const away = ({ x, y }: Point): number => Math.hypot(x - from.x, y - from.y);
    const [nearest] = [...mirror.actors.values()]
      .filter((actor) => actor !== avatar && (actor.team === null || actor.team !== avatar.team))
      .filter((actor) => this.#looks.of(actor).some(({ bar }) => bar))
      .map((actor) => mirror.locationOf(actor))
      .sort((a, b) => away(a) - away(b));
    const angle = (avatar.rotation.yaw * Math.PI) / 180;
    return nearest ?? { x: from.x + Math.cos(angle) * range, y: from.y + Math.sin(angle) * range };
  }

  /** Neither a way to move nor on the ability bar, so only the server knows what it does. */
  #isPlain(input: string): boolean {
    const { directions, abilities } = this.screen;
    return !directions.has(input) && !abilities.some((slot) => slot.input === input);
  }
}
