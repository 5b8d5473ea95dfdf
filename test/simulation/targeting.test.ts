import fc from 'fast-check';
import { score } from './playground.js';
import { testWorldProperties } from './properties.js';
import { ALL, at, NEAREST, rangeProject, sphere, trace } from './range.js';
import { command } from './stock-subject.js';

const hit = { ...score(1), to: 'Targets' };
const push = { type: 'PushTargetOverride', tag: 'State.A', priority: 1 };
const delay = { type: 'WaitDelay', seconds: 0.5 };
const abilities = {
  Shoot: { steps: [{ type: 'Target', preset: 'Shot' }, push, delay, hit] },
  Pick: { steps: [{ type: 'WaitTargetData', preset: 'Blast', timeout: 2 }, push, delay, hit] },
  Lob: {
    steps: [
      { type: 'WaitTargetData', maxRange: 100, timeout: 2 },
      delay,
      { type: 'Target', preset: 'Blast', origin: 'TargetLocation' },
      hit,
    ],
  },
};
const targetingPresets = {
  Shot: { tasks: [trace(500, { shape: 'Sphere', radius: 20, multi: true })] },
  Blast: {
    tasks: [sphere({ value: 2, curve: 'Sizes.Reach' }), { type: 'FilterObstacle' }, { type: 'SortByAngle' }],
  },
  Lottery: { tasks: [ALL, { type: 'SortByFormula', formula: 'random()' }] },
};
const winter = {
  targetingPresets: { Frost: { tasks: NEAREST } },
  actorClasses: { Yeti: { extends: 'Runner' } },
};

const of = fc.constantFrom;
const actor = of('a', 'a', 'b', 'c', 'soul', 'wall');
const preset = of('Nearest', 'Frost', ...Object.keys(targetingPresets));
const tasks = of<object[]>(
  NEAREST,
  [{ ...ALL, class: 'Yeti' }],
  [ALL, { type: 'FilterTagQuery', query: { none: ['State.A'] } }],
  [sphere(-1)],
);
const place = of(at(0), at(100), at(-60, 35), at(0, 150), at(1e9));
const tag = of('State.A', 'State.B');
const ability = of(...Object.keys(abilities));
const params = of({ direction: at(0, 1) }, { scale: 3, ignore: ['b'] }, { direction: at(0) });
const aim = { targets: fc.array(actor, { maxLength: 2 }), location: place };
const options = {
  instigator: actor,
  params,
  level: of(1, 3),
  debug: fc.boolean(),
  requeue: fc.boolean(),
  releaseOnCompletion: fc.boolean(),
};
const mode = of('Async', 'Async', 'Immediate');

testWorldProperties({
  project: rangeProject({ abilities, targetingPresets }, { features: { Winter: { definitions: winter } } }),
  runs: 20,
  opening: [
    { type: 'activate', feature: 'Winter' },
    { type: 'spawnActor', id: 'a', class: 'Runner' },
    { type: 'spawnActor', id: 'b', class: 'Yeti', location: at(60) },
    { type: 'spawnActor', id: 'soul', class: 'Soul' },
    { type: 'spawnActor', id: 'c', class: 'Rider', playerState: 'soul', location: at(0, 80) },
    { type: 'spawnActor', id: 'wall', class: 'Wall', location: at(-25) },
  ],
  queries: [
    { type: 'getTarget', actor: 'a' },
    { type: 'getTargetingRequest', handle: 'targeting-1' },
  ],
  refusalsWithEffects: ['activation_refused'],
  move: fc.oneof(
    { weight: 4, arbitrary: command('step', { seconds: of(0.01, 0.1, 0.6) }) },
    { weight: 2, arbitrary: command('requestTargets', { source: actor, preset, mode }, options) },
    command('requestTargets', { source: actor, tasks, mode }, options),
    command('releaseTargetingRequest', { handle: of('targeting-1', 'targeting-2') }),
    command('setTargetTracker', { actor, preset, interval: of(0.05, 0.3) }),
    command('removeTargetTracker', { actor }),
    command('setTargetOverride', { actor, tag, target: actor }, { priority: of(0, 1, 2) }),
    command('removeTargetOverride', { actor, tag }),
    { weight: 2, arbitrary: command('activateAbility', { actor, ability }, aim) },
    command('sendTargetData', { actor, ability }, aim),
    command('moveActor', { actor, direction: place }, { rotation: of({ yaw: 45 }, { pitch: 90 }) }),
    command('setAttribute', { actor, attribute: of('Power'), base: of(0, 300) }),
    command(
      'updateActor',
      { actor },
      { location: place, targetingParams: params, playerState: of('soul', null) },
    ),
    command(
      'spawnActor',
      { id: actor, class: of('Runner', 'Yeti', 'Mist', 'Rider'), location: place },
      { lifespan: of(0.3) },
    ),
    command('destroyActor', { actor }),
    command('activate', { feature: of('Winter') }),
    command('deactivate', { feature: of('Winter') }),
  ),
});
