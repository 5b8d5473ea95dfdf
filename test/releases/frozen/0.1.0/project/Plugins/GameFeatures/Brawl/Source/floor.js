// The game is flat: heights are ignored.

export const locationOf = (world, actor) => world.read({ type: 'getActor', actor }).location;

export const distanceBetween = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** In radians. */
export const bearingOf = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);

export const along = (bearing, length = 1) => ({
  x: Math.cos(bearing) * length,
  y: Math.sin(bearing) * length,
});

export const facing = (bearing) => ({ yaw: (bearing * 180) / Math.PI });

export const search = (world, request) => world.run({ type: 'requestTargets', ...request }).results;

/** The first thing in the way. Without more `trace` fields that is a wall, since fighters are no cover. */
export function obstacleAhead(world, source, bearing, length, trace = {}) {
  const tasks = [{ type: 'SelectTrace', direction: along(bearing), length, ...trace }];
  return search(world, { source, tasks })[0];
}
