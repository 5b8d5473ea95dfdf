// The sample's match, played on a manual clock with a player's rights.
// It uses the build, since a project's code is imported through hooks that only Node can load.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { DEFAULT_CONTENT_LIMITS } from '../../dist/src/content/limits.js';
import { loadProject } from '../../dist/src/content/load-project.js';
import { contentOf } from '../../dist/src/engine/world/loaded-project.js';
import { Simulation } from '../../dist/src/engine/world/simulation.js';
import { Dice } from '../fixtures/dice.js';

const OPPONENTS = ['imp-1', 'imp-2', 'imp-3', 'shaman'];

let project;

beforeAll(async () => {
  const loaded = await loadProject(join(import.meta.dirname, '../../examples/arena'), DEFAULT_CONTENT_LIMITS);
  const [error] = loaded.error ?? loaded.value.errors;
  if (error) throw new Error(error.message);
  project = loaded.value;
});

function startMatch(location = {}, seed = 1) {
  const content = contentOf(project);
  const simulation = Simulation.on(content, project.graph);
  const world = simulation.createWorld({ experience: 'Brawl', seed });
  const { serial } = world.run({ type: 'addPlayer', id: 'ada', location });
  const system = (actor) => world.read({ type: 'getAbilitySystem', actor });
  const asPlayer = (command) => world.attempt({ type: 'runAsPlayer', player: 'ada', serial, command });
  const match = {
    content,
    simulation,
    world,
    system,
    asPlayer,
    step: (seconds) => world.run({ type: 'step', seconds }),
    value: (actor, attribute) => system(actor).attributes[attribute].current,
    actors: (className = 'Actor') => world.read({ type: 'listActors', class: className }).items,
    body: (owner) => match.actors('Fighter').find(({ playerState }) => playerState === owner),
    widgets: (kind) =>
      world
        .read({ type: 'getActor', actor: 'ada' })
        .widgets.filter(({ widget }) => widget === kind)
        .map(({ properties }) => properties),
    /** As a client does, from the ability bar alone. */
    press(label, aim) {
      const { input, ability, range } = match.widgets('Ability').find((slot) => slot.label === label);
      const pressed = asPlayer({ type: 'sendInput', actor: 'ada', input, action: 'Press' }).value;
      if (range && pressed.activated.length > 0)
        asPlayer({ type: 'sendTargetData', actor: 'ada', ability, location: aim });
      return pressed.refused[0]?.reason;
    },
    /** Leaves one opponent, standing where it is put. */
    pose(opponent, place) {
      for (const actor of OPPONENTS) {
        world.run({ type: 'revokeAbility', actor, ability: actor === 'shaman' ? 'ShamanMind' : 'ImpMind' });
        const { id } = match.body(actor);
        if (actor === opponent) world.run({ type: 'updateActor', actor: id, location: place, velocity: {} });
        else world.run({ type: 'destroyActor', actor: id });
      }
    },
  };
  return match;
}

test('a fireball takes time to fly, bursts on the first foe, and spares its thrower', () => {
  const match = startMatch();
  match.pose('shaman', { x: 200 });
  match.press('Fireball', { x: 600 });
  expect([match.actors('FireballMissile').length, match.value('shaman', 'Health')]).toEqual([1, 100]);
  expect(match.press('Fireball', { x: 600 })).toBe('Cooldown');

  match.step(0.2);
  expect(match.actors('FireBurst')[0].location.x).toBeLessThan(200);
  expect([
    match.actors('FireballMissile'),
    match.value('shaman', 'Health'),
    match.value('ada', 'Shield'),
  ]).toEqual([[], 60, 25]);
});

test.each(['Fireball', 'Poison'])('%s stops at a wall, and does not splash through it', (label) => {
  const match = startMatch({ x: 500 });
  match.pose('shaman', { x: 895 });
  match.press(label, { x: 895 });
  match.step(3);

  const bursts = match.world
    .takeEvents()
    .filter(({ data }) => data.location && data.class?.endsWith('Burst'));
  expect(bursts.map(({ data }) => data.location.x)).toEqual([750]);
  expect(match.value('shaman', 'Health')).toBe(100);
});

test('an aim beyond the range falls short', () => {
  const match = startMatch({ x: -1000, y: 300 });
  match.pose('shaman', { x: 1000, y: 300 });
  match.press('Fireball', { x: 1000, y: 300 });
  match.step(0.9);

  expect(match.actors('FireBurst')[0].location.x).toBeCloseTo(400);
  expect(match.value('shaman', 'Health')).toBe(100);
});

test('poison and a fireball kill an imp, which scores a point', () => {
  const match = startMatch();
  match.pose('imp-1', { x: 300 });
  match.press('Poison', { x: 300 });
  match.press('Fireball', { x: 300 });
  match.step(2.5);

  expect([match.body('imp-1'), match.value('ada', 'Kills'), match.value('imp-1', 'Deaths')]).toEqual([
    undefined,
    1,
    1,
  ]);
});

test('a stun halts an opponent until it wears off', () => {
  const match = startMatch();
  const near = () =>
    OPPONENTS.find((id) => Math.hypot(match.body(id).location.x, match.body(id).location.y) < 300);
  while (!near()) match.step(0.1);
  const imp = near();
  const { location } = match.body(imp);
  match.press('Stun');

  match.step(1.4);
  expect(match.body(imp).location).toEqual(location);
  match.step(0.5);
  expect(match.body(imp).location).not.toEqual(location);
});

test.each([{}, { x: 900 }, { x: -1640, y: 940 }, { y: 690 }])(
  'opponents find a player who stands at %o, and the player comes back whole',
  (place) => {
    const match = startMatch(place);
    for (let seconds = 0; seconds < 25 && match.body('ada'); seconds += 0.5) match.step(0.5);
    const attackers = match.world
      .takeEvents()
      .filter(({ data }) => data.effect === 'Bitten')
      .map(({ data }) => data.source);
    expect([match.body('ada'), match.press('Fireball', {})]).toEqual([undefined, 'TagsBlocked']);
    expect(attackers).not.toEqual([]);

    match.step(3);
    expect([match.value('ada', 'Health'), match.value('ada', 'Deaths')]).toEqual([100, 1]);
    expect(match.asPlayer({ type: 'moveActor', actor: match.body('ada').id, direction: { x: 1 } }).ok).toBe(
      true,
    );
  },
);

test('winter changes a running match, and takes it all back', () => {
  const match = startMatch({ x: 500 });
  match.pose('shaman', { x: 1000 });
  const screen = () => [
    match.widgets('Scene').length,
    match.widgets('Ability').length,
    match.actors('Snowman').length,
  ];
  match.simulation.activate('Winter');
  match.press('Blizzard', { x: 1000 });
  match.step(1);
  expect(screen()).toEqual([2, 4, 2]);
  expect([match.value('shaman', 'MoveSpeed'), match.value('shaman', 'Health')]).toEqual([120, 76]);

  match.simulation.deactivate('Winter');
  expect([...screen(), match.value('shaman', 'MoveSpeed')]).toEqual([1, 3, 0, 240]);
});

test('what a client is told agrees with the rules', () => {
  const match = startMatch();
  match.simulation.activate('Winter');
  const definition = (section, name) => match.content.catalog.find(section, name)?.definition;
  const { inputMappings, abilitySystem } = match.world.read({ type: 'getActor', actor: 'ada' });
  const bound = inputMappings.flatMap(({ keys }) => Object.values(keys));

  for (const { ability, input, range } of match.widgets('Ability')) {
    expect(range).toBe(definition('abilities', ability).steps[0].maxRange);
    expect(abilitySystem.abilities).toContainEqual(expect.objectContaining({ ability, input }));
  }
  const used = [
    ...match.widgets('Ability').map(({ input }) => input),
    ...Object.keys(match.widgets('Movement')[0].directions),
  ];
  expect(new Set(bound)).toEqual(new Set(used));
  const solids = match.actors().filter(({ collider, class: className }) => collider && className !== 'Slab');
  for (const { class: className, components, collider } of solids) {
    const { radius, halfExtents } = collider;
    const size = halfExtents ? { width: 2 * halfExtents.x, height: 2 * halfExtents.y } : { radius };
    expect(components[0].properties.look, className).toMatchObject(size);
  }
  expect(solids).toHaveLength(15);
});

test.each([1, 2])('in a minute of play with seed %i, a player scores and nobody leaves the floor', (seed) => {
  const [match, dice] = [startMatch({}, seed), new Dice(seed)];
  for (let turn = 0; turn < 120; turn += 1) {
    if (turn % 40 === 20) match.simulation[turn === 60 ? 'deactivate' : 'activate']('Winter');
    const fighters = match.actors('Fighter');
    const me = fighters.find(({ playerState }) => playerState === 'ada');
    const away = ({ location }) => Math.hypot(location.x - me.location.x, location.y - me.location.y);
    const [foe] = me ? fighters.filter((each) => each !== me).sort((a, b) => away(a) - away(b)) : [];
    if (me)
      match.asPlayer({
        type: 'moveActor',
        actor: me.id,
        direction: { ...dice.direction(), z: turn % 10 === 0 ? dice.pick([-1, 1]) : 0 },
      });
    if (foe) for (const { label } of match.widgets('Ability')) match.press(label, foe.location);
    match.step(0.5);
    expect(
      fighters
        .filter(({ location: { x, y, z } }) => Math.abs(x) > 1651 || Math.abs(y) > 951 || Math.abs(z) > 1.01)
        .map(({ location }) => location),
    ).toEqual([]);
  }

  expect(match.value('ada', 'Kills')).toBeGreaterThan(4);
  expect(match.world.takeEvents().filter(({ type }) => type === 'world.limit-exceeded')).toEqual([]);
});

test('a match with no players is silent', () => {
  const world = Simulation.on(contentOf(project), project.graph).createWorld({ experience: 'Brawl' });
  world.takeEvents();
  world.run({ type: 'step', seconds: 5 });

  expect(world.takeEvents()).toEqual([]);
});
