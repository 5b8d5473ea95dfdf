import { along, bearingOf, distanceBetween, facing, locationOf, obstacleAhead, search } from './floor.js';

/** Short enough that the fastest missile cannot pass through a fighter between two looks. */
const LOOK_SECONDS = 0.04;
const BURST_SECONDS = 0.3;
/** A burst inside a wall would see nobody. */
const WALL_GAP = 10;

/** A flight is kept in the ability's variables. The missile's actor is only there to be seen. */
export function addMissiles({ z, reference, addAbilityStep }) {
  addAbilityStep({
    name: 'Throw',
    description: 'Sends a missile towards the target location, as far as the first wall.',
    schema: z.strictObject({ class: reference('actorClasses'), speed: z.number().positive() }),
    run({ class: missileClass, speed }, { world, avatar, location, setVar, setTargets }) {
      if (!location) return 'cancel';
      const from = locationOf(world, avatar);
      const bearing = bearingOf(from, location);
      const aimed = distanceBetween(from, location);
      const wall = obstacleAhead(world, avatar, bearing, aimed + WALL_GAP);
      const length = wall ? Math.max(0, wall.distance - WALL_GAP) : aimed;
      const flight = { x: from.x, y: from.y, bearing, speed, length, thrownAt: world.time };
      for (const [name, value] of Object.entries(flight)) setVar(name, value);

      world.run({ type: 'updateActor', actor: avatar, rotation: facing(bearing) });
      const missile = world.run({
        type: 'spawnActor',
        class: missileClass,
        location: from,
        velocity: along(bearing, speed),
        lifespan: length / speed + LOOK_SECONDS,
      });
      return setTargets([missile.id]);
    },
  });

  addAbilityStep({
    name: 'Fly',
    description:
      "Follows a thrown missile for a moment. If it lands, sets vars.landed, and Targets to the preset's.",
    schema: z.strictObject({ burst: reference('actorClasses'), preset: reference('targetingPresets') }),
    run({ burst, preset }, { world, source, targets, vars, setVar, setTargets }) {
      const flown = Math.min(vars.length, (world.time - vars.thrownAt) * vars.speed);
      const offset = along(vars.bearing, flown);
      const location = { x: vars.x + offset.x, y: vars.y + offset.y };
      const find = (name) => foesAt(world, source.id, location, name);
      const left = vars.length - flown;
      if (left >= 1 && find('Touch').length === 0)
        return { waitSeconds: Math.min(LOOK_SECONDS, left / vars.speed) };

      for (const missile of targets) world.run({ type: 'destroyActor', actor: missile });
      world.run({ type: 'spawnActor', class: burst, location, lifespan: BURST_SECONDS });
      setVar('landed', 1);
      return setTargets(find(preset));
    },
  });
}

/** The thrower may have a new body by now, or none. With no team, it would be its own foe. */
function foesAt(world, thrower, sourceLocation, preset) {
  const { avatar } = world.read({ type: 'getAbilitySystem', actor: thrower });
  return search(world, { preset, source: avatar ?? thrower, sourceLocation }).map(({ actor }) => actor);
}
