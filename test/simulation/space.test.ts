// The index must never show: requests give exactly what testing every actor in turn gives.
import { expect, test } from 'vitest';
import { valueOf } from '../../src/engine/kernel/result.js';
import { bodyOf, type Collider, type Response } from '../../src/engine/spatial/collider.js';
import { bodiesTouch, sweep } from '../../src/engine/spatial/sweep.js';
import { ZERO_VECTOR, type Rotation, type Vector } from '../../src/engine/spatial/transform.js';
import { add, axesOf, normalise, subtract, UPRIGHT } from '../../src/engine/spatial/vector.js';
import { coneAt, cylinderAt, volumeTouches } from '../../src/engine/spatial/volumes.js';
import { bodyAt } from '../../src/engine/targeting/tasks/select-aoe.js';
import { linkProject } from '../../src/engine/world/link-project.js';
import { Dice } from '../fixtures/dice.js';
import { Rig, type Move } from './rig.js';

const ACTORS = 400;
const ROUNDS = 150;
const CHANNELS = ['Visibility', 'Camera', 'Pawn'];
const RESPONSES: Response[] = ['Block', 'Overlap', 'Overlap', 'Ignore'];
const FIELDS = {
  Line: [],
  Sphere: ['radius'],
  Capsule: ['radius', 'halfHeight'],
  Box: ['halfExtents'],
  Cylinder: ['radius', 'halfHeight'],
  Cone: ['radius', 'halfAngle'],
};

interface Placed {
  readonly id: string;
  readonly location: Vector;
  readonly rotation: Rotation;
}

type Found = { actor: string; distance: number; blocking?: boolean };

class Scene {
  readonly #colliders = new Map<string, Collider | null>();
  #spawned = 0;

  constructor(
    private readonly rig: Rig,
    private readonly dice: Dice,
    private readonly middle: Vector,
    private readonly spread: number,
  ) {
    this.#run({ type: 'spawnActor', id: 'source', class: 'Actor' });
    while (this.#spawned < ACTORS) this.#spawn();
  }

  change(): void {
    const { dice } = this;
    const actor = dice.pick([...this.#colliders.keys()]);
    const update = (fields: object): unknown => this.#run({ type: 'updateActor', actor, ...fields });
    dice.pick<() => unknown>([
      () => this.#spawn(),
      () => this.#colliders.delete(actor) && this.#run({ type: 'destroyActor', actor }),
      () => update({ location: this.#place() }),
      () => update({ rotation: dice.rotation() }),
      () => update({ collider: this.#colliderFor(actor) }),
      () => update({ velocity: dice.vector(-5000, 5000) }),
      () => this.#run({ type: 'step', seconds: 0.04 }),
    ])();
  }

  /** What an area found, and what it should have. */
  area(): [string[], string[]] {
    const { dice } = this;
    const shape = dice.pick(['Sphere', 'Box', 'Capsule', 'Cylinder', 'Cone'] as const);
    const { sizes, task, axes, origin } = this.#query(shape, dice.pick([50, 500, 500, 3000, 1e9]));
    const touches = (body: ReturnType<typeof bodyOf>): boolean => {
      if (shape === 'Cone') return volumeTouches(coneAt(origin, axes, sizes.radius, sizes.halfAngle), body);
      if (shape === 'Cylinder')
        return volumeTouches(cylinderAt(origin, axes, sizes.radius, sizes.halfHeight), body);
      return bodiesTouch(bodyAt(shape, origin, axes, sizes), body);
    };
    const expected = this.#all(task.channel).filter(
      ({ response, body }) => response !== 'Ignore' && touches(body),
    );
    const found = this.#ask(origin, { type: 'SelectAOE', ...task });
    return [found.map(({ actor }) => actor), expected.map(({ actor }) => actor)];
  }

  trace(): [Found[], Found[]] {
    const { dice } = this;
    const shape = dice.pick(['Line', 'Sphere', 'Box', 'Capsule'] as const);
    const { sizes, task, axes, origin } = this.#query(shape, dice.pick([20, 200, 800]));
    const direction = dice.pick([dice.direction(), subtract(this.#place(), origin), dice.pick(UPRIGHT)]);
    const [length, multi] = [dice.pick([300, 2000, 20_000, 1e9]), dice.pick([true, false])];
    const [moving, unit] = [bodyAt(shape, origin, axes, sizes), normalise(direction) ?? ZERO_VECTOR];
    const hits = this.#all(task.channel)
      .flatMap(({ actor, body, response, isPoint }) => {
        const contact = isPoint || response === 'Ignore' ? undefined : sweep(moving, unit, length, body);
        return contact ? [{ actor, distance: contact.distance, blocking: response === 'Block' }] : [];
      })
      .sort((a, b) => a.distance - b.distance);
    const blocker = hits.find(({ blocking }) => blocking);
    const overlaps = hits.filter(
      ({ blocking, distance }) => multi && !blocking && distance <= (blocker?.distance ?? length),
    );
    const found = this.#ask(origin, { type: 'SelectTrace', ...task, direction, length, multi });
    return [
      found.map(({ actor, distance, blocking }) => ({ actor, distance, blocking })),
      blocker ? [...overlaps, blocker] : overlaps,
    ];
  }

  #query(shape: keyof typeof FIELDS, most: number) {
    const { dice } = this;
    const sizes = {
      radius: dice.between(1, most),
      halfHeight: dice.between(1, most),
      halfExtents: dice.vector(1, most),
      halfAngle: dice.between(1, 180),
    };
    const given = Object.entries(sizes).filter(([name]) => (FIELDS[shape] as string[]).includes(name));
    const task = {
      shape,
      rotation: dice.rotation(),
      channel: dice.pick(CHANNELS),
      ...Object.fromEntries(given),
    };
    return { sizes, task, axes: axesOf(task.rotation), origin: this.#place() };
  }

  /** By id. */
  #all(channel: string) {
    const placed = this.rig.world.read({ type: 'getSnapshot' });
    return (valueOf(placed) as { records: { actors: Placed[] } }).records.actors
      .filter(({ id }) => id !== 'source')
      .sort((a, b) => (a.id < b.id ? -1 : 1))
      .map(({ id, location, rotation }) => {
        const collider = this.#colliders.get(id) ?? null;
        const response = collider?.responses?.[channel] ?? collider?.responses?.default ?? 'Block';
        return { actor: id, body: bodyOf(collider, location, rotation), response, isPoint: !collider };
      });
  }

  #ask(sourceLocation: Vector, task: Move): Found[] {
    const reply = this.#run({ type: 'requestTargets', source: 'source', sourceLocation, tasks: [task] });
    return (reply as { results: Found[] }).results;
  }

  #spawn(): void {
    const id = `actor-${(this.#spawned += 1)}`;
    const fields = {
      location: this.#place(),
      rotation: this.dice.rotation(),
      collider: this.#colliderFor(id),
    };
    this.#run({ type: 'spawnActor', id, class: 'Actor', ...fields });
  }

  #place(): Vector {
    const { x, y, z } = this.dice.vector(-this.spread, this.spread);
    return add(this.middle, { x, y, z: z / 8 });
  }

  #colliderFor(id: string): Collider | null {
    const { dice } = this;
    const size = (): number => dice.between(0.1, dice.pick([1, 100, 100, 250, 600]));
    const responses = { default: dice.pick(RESPONSES), [dice.pick(CHANNELS)]: dice.pick(RESPONSES) };
    const collider = dice.pick<Collider | null>(
      dice.between(0, 1) < 0.02
        ? [{ shape: 'Box', halfExtents: { x: 10, y: dice.pick([5000, 1e8]), z: 3000 }, responses }]
        : [
            null,
            { shape: 'Sphere', radius: size() },
            { shape: 'Sphere', radius: size(), responses },
            { shape: 'Capsule', radius: size(), halfHeight: size(), responses },
            { shape: 'Box', halfExtents: { x: size(), y: size(), z: size() }, responses },
          ],
    );
    this.#colliders.set(id, collider);
    return collider;
  }

  #run(command: Move): unknown {
    return valueOf(this.rig.play(command));
  }
}

test.for<[string, Vector, number]>([
  ['a crowded', ZERO_VECTOR, 2000],
  ['a sparse', ZERO_VECTOR, 8000],
  ['a far-off', { x: 9.9e8, y: -9.9e8, z: 5e8 }, 4000],
])(
  'in %s scene that keeps changing, areas and traces find what brute force finds',
  async ([, middle, spread]) => {
    const scene = new Scene(new Rig(await linkProject({})), new Dice(spread), middle, spread);
    const fruitful = { area: 0, trace: 0 };
    for (let round = 0; round < ROUNDS; round += 1) {
      for (let changes = 0; changes < 5; changes += 1) scene.change();
      for (const kind of ['area', 'trace'] as const) {
        const [found, expected] = scene[kind]();
        expect(found, `${kind} ${round}`).toEqual(expected);
        if (found.length > 0) fruitful[kind] += 1;
      }
    }
    expect(Math.min(fruitful.area, fruitful.trace)).toBeGreaterThan(ROUNDS / 3);
  },
);
