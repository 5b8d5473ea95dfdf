/** A shooting range for tests of targeting: the hero `me` stands at the origin on team 1, facing +X. */
import { Simulation, type ProjectData } from '../../src/engine/index.js';
import { projectOf } from './playground.js';

export interface Found {
  actor: string;
  score: number;
  distance: number;
  location: object;
}

export interface Answer {
  status: string;
  handle: string;
  results: Found[];
  filteredOut?: object[];
  shapes?: object[];
}

export const ALL = { type: 'SelectActors' };
export const NEAREST = [ALL, { type: 'SortByDistance' }];
export const sphere = (radius: unknown, rest = {}) => ({
  type: 'SelectAOE',
  shape: 'Sphere',
  radius,
  ...rest,
});
export const trace = (length: unknown, rest = {}) => ({ type: 'SelectTrace', length, ...rest });
export const at = (x: number, y = 0, z = 0) => ({ x, y, z });

export function rangeProject(definitions: Record<string, object> = {}, rest?: ProjectData): ProjectData {
  const project = projectOf(
    {
      curveTables: { Sizes: { rows: { Reach: { 1: 100, 3: 300 }, Wild: { 1: -5, 2: 1e308 } } } },
      ...definitions,
      targetingPresets: { Nearest: { tasks: NEAREST }, ...definitions.targetingPresets },
    },
    rest,
  );
  const ball = { shape: 'Sphere', radius: 10 };
  Object.assign((project.definitions as { actorClasses: object }).actorClasses, {
    Gunner: { extends: 'Hero', sockets: { Muzzle: { x: 40, z: 50 } } },
    Runner: { extends: 'Hero', collider: ball, moveSpeed: 'Power' },
    Rider: { extends: 'Body', moveSpeed: 'Power' },
    Ball: { collider: ball, moveSpeed: 100 },
    Puck: { extends: 'Ball', slides: true },
    Mist: { collider: { ...ball, responses: { default: 'Overlap', Camera: 'Ignore' } } },
    Wall: { collider: { shape: 'Box', halfExtents: at(10, 200, 150) } },
  });
  return project;
}

export async function range(definitions?: Record<string, object>, rest?: ProjectData) {
  const simulation = await Simulation.create(rangeProject(definitions, rest));
  const world = simulation.createWorld({ seed: 1, tickRate: 10 });
  const spawn = (id: string, className: string, location = at(0), fields = {}) =>
    world.run({ type: 'spawnActor', id, class: className, location, ...fields });
  const request = (fields: object) => ({ type: 'requestTargets', source: 'me', ...fields });
  const ask = (tasks: object[], fields = {}) => world.run(request({ tasks, ...fields })) as Answer;
  spawn('me', 'Gunner', at(0), { team: 1 });
  world.takeEvents();
  return {
    simulation,
    world,
    spawn,
    ask,
    attempt: (fields: object) => world.attempt(request(fields)),
    /** Gives the handle. */
    queue: (fields = {}) =>
      (world.run(request({ preset: 'Nearest', mode: 'Async', ...fields })) as Answer).handle,
    ids: (tasks: object[], fields = {}) => ask(tasks, fields).results.map(({ actor }) => actor),
    /** Rounded, and in the order of the results. */
    scores: (tasks: object[]) =>
      ask(tasks).results.map(({ actor, score }) => [actor, Number(score.toFixed(9))]),
    handles: () => world.snapshot().records.targetingRequests?.map(({ id }) => id),
    send: (type: string, fields = {}) => world.run({ type, actor: 'me', ...fields }),
    step: (seconds: number) => world.run({ type: 'step', seconds }),
    /** Takes every event, and gives the data of those of one type. */
    heard: (type: string) => world.takeEvents().flatMap((event) => (event.type === type ? [event.data] : [])),
  };
}
