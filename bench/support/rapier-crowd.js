// The crowd in Rapier: in metres, which it is tuned for, with kinematic bodies and no gravity.
import RAPIER from '@dimforge/rapier3d-compat';
import { TICK_RATE } from './combat-world.js';
import { AREA_RADIUS, CAPSULE, inTurn, SPEED, TRACE_LENGTH, walkersOf } from './crowd.js';

const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };
const metres = (centimetres) => centimetres / 100;
// Its capsules stand along Y.
const withYUp = ({ x, y, z }, by) => ({ x: x * by, y: z * by, z: y * by });

export async function rapierCrowd(count, areBlocked) {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  world.timestep = 1 / TICK_RATE;
  const capsule = new RAPIER.Capsule(metres(CAPSULE.halfHeight - CAPSULE.radius), metres(CAPSULE.radius));
  const ball = new RAPIER.Ball(metres(AREA_RADIUS));
  const walkers = walkersOf(count).map(({ location, forward }) => {
    const [at, velocity] = [withYUp(location, metres(1)), withYUp(forward, metres(SPEED))];
    const description = areBlocked
      ? RAPIER.RigidBodyDesc.kinematicPositionBased()
      : RAPIER.RigidBodyDesc.kinematicVelocityBased().setLinvel(velocity.x, 0, velocity.z);
    const body = world.createRigidBody(description.setTranslation(at.x, at.y, at.z));
    const collider = world.createCollider(new RAPIER.ColliderDesc(capsule), body);
    return { body, collider, at, velocity, forward: withYUp(forward, 1) };
  });
  // Queries see nothing before the first step, which must move nobody.
  world.timestep = 0;
  world.step();
  world.timestep = 1 / TICK_RATE;

  // One cast each is the least that stops a walker. The character controller does more.
  const sweep = ({ body, collider, at, velocity }) => {
    const tick = 1 / TICK_RATE;
    const hit = world.castShape(
      at,
      UNTURNED,
      velocity,
      capsule,
      0,
      tick,
      false,
      undefined,
      undefined,
      collider,
    );
    const seconds = hit?.time_of_impact ?? tick;
    at.x += velocity.x * seconds;
    at.z += velocity.z * seconds;
    body.setNextKinematicTranslation(at);
  };
  const placeOf = ({ body, at }) => (areBlocked ? at : body.translation());
  const next = inTurn(walkers);
  return {
    move() {
      if (areBlocked) walkers.forEach(sweep);
      world.step();
    },
    area() {
      const walker = next();
      const found = [];
      const keep = (collider) => found.push(collider) > 0;
      world.intersectionsWithShape(
        placeOf(walker),
        UNTURNED,
        ball,
        keep,
        undefined,
        undefined,
        walker.collider,
      );
      return found.length;
    },
    trace() {
      const walker = next();
      const ray = new RAPIER.Ray(placeOf(walker), walker.forward);
      return world.castRayAndGetNormal(ray, metres(TRACE_LENGTH), true, undefined, undefined, walker.collider)
        ? 1
        : 0;
    },
  };
}
