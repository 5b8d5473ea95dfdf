import { along, bearingOf, distanceBetween, facing, locationOf, obstacleAhead, search } from './floor.js';

/** Turns to try when the straight way is blocked, in radians. */
const DETOURS = [0, 0.5, 1, 1.5, 2, 2.5, -0.5, -1, -1.5, -2, -2.5];
const LOOK_AHEAD = 150;
/** A little slimmer than a fighter, so that a wall which it is touching does not block every way. */
const BODY = { shape: 'Sphere', radius: 49, channel: 'Pawn' };

export function addOpponents({ z, reference, addAbilityStep }) {
  addAbilityStep({
    name: 'Appear',
    description: 'Gives an owner that has no body a new one, at the spawn point farthest from any fighter.',
    schema: z.strictObject({ class: reference('actorClasses') }),
    run({ class: bodyClass }, { world, source, avatar }) {
      if (avatar !== source.id) return;
      const { team } = world.read({ type: 'getActor', actor: source.id });
      const location = quietestPlace(world, source.id);
      world.run({ type: 'spawnActor', class: bodyClass, playerState: source.id, team, location });
    },
  });

  addAbilityStep({
    name: 'Hunt',
    description: 'Walks towards the nearest foe, and attacks once that is within reach and in sight.',
    schema: z.strictObject({ attack: reference('abilities'), reach: z.number().positive() }),
    run({ attack, reach }, context) {
      const { world, avatar, source } = context;
      if (source.hasTag('Status.Stunned')) return;
      const [prey] = search(world, { preset: 'Prey', source: avatar });
      if (!prey) return stand(world, avatar);
      const bearing = bearingOf(locationOf(world, avatar), prey.location);
      if (prey.distance > reach || obstacleAhead(world, avatar, bearing, prey.distance))
        return approach(context, bearing, prey.actor);

      stand(world, avatar, facing(bearing));
      const action = { actor: avatar, ability: attack };
      if (world.read({ type: 'canActivateAbility', ...action }).canActivate)
        world.run({ type: 'activateAbility', ...action, location: prey.location });
    },
  });
}

function quietestPlace(world, source) {
  const placesOf = (className) =>
    search(world, { source, tasks: [{ type: 'SelectActors', class: className }] }).map(
      ({ location }) => location,
    );
  const fighters = placesOf('Fighter');
  const room = (place) => Math.min(...fighters.map((fighter) => distanceBetween(place, fighter)));
  return placesOf('SpawnPoint').reduce(
    (best, place) => (best && room(best) >= room(place) ? best : place),
    undefined,
  );
}

/** Says nothing if nothing changes, so that a match with no players is silent. */
function stand(world, actor, rotation) {
  const { velocity, rotation: present } = world.read({ type: 'getActor', actor });
  const isTurning = rotation && Math.abs(rotation.yaw - present.yaw) > 1;
  if (isTurning || velocity.x !== 0 || velocity.y !== 0)
    world.run({ type: 'moveActor', actor, direction: {}, rotation });
}

/** It keeps to one side of an obstacle, since choosing afresh each time would leave it dithering in front. */
function approach({ world, avatar, vars, setVar, random }, bearing, prey) {
  const side = vars.side || (random() < 0.5 ? -1 : 1);
  const isClear = (turn) =>
    (obstacleAhead(world, avatar, bearing + turn * side, LOOK_AHEAD, BODY)?.actor ?? prey) === prey;
  const turn = DETOURS.find(isClear) ?? Math.PI;
  setVar('side', turn < 0 ? -side : side);
  const heading = bearing + turn * side;
  world.run({ type: 'moveActor', actor: avatar, direction: along(heading), rotation: facing(heading) });
}
