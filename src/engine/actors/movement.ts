import * as z from 'zod';
import type { Ticker } from '../kernel/clock.js';
import type { WorldContent } from '../kernel/world-content.js';
import { MOVEMENT_CHANNEL } from '../spatial/collider.js';
import { travel, vectorSchema, ZERO_VECTOR, type Vector } from '../spatial/transform.js';
import { distanceBetween, dot, lengthOf, scale, subtract } from '../spatial/vector.js';
import { actorLineage } from './actor-classes.js';
import type { ActorLayers } from './actor-commands.js';
import { ActorPart } from './actor-part.js';
import type { Actor, ActorFields } from './actor.js';
import { Colliders } from './colliders.js';
import { Space, type Hit } from './space.js';

/** A smaller difference of place or velocity is no news. */
const ROUNDING = 1e-9;
/** A mover in an ordinary crowd touches fewer, and so costs nothing more. */
const CONTACTS_PER_WORK = 8;

export const slideFields = {
  slides: z
    .boolean()
    .optional()
    .describe('Whether it goes on along what blocks it. Inherited, and false by default.'),
};

export interface SpaceLayers extends ActorLayers {
  readonly colliders: Colliders;
  readonly space: Space;
}

export function addSpaceLayers<Lower extends ActorLayers>(lower: Lower): Lower & SpaceLayers {
  const colliders = new Colliders(lower.kernel, lower.actors);
  const layers = { ...lower, colliders, space: new Space(lower.actors, colliders) };
  lower.kernel.clock.addTicker(movementOf(layers));
  return layers;
}

/** Moves each actor by its velocity, oldest first. Only a change of course is announced, since a client can work out the rest. */
function movementOf(layers: SpaceLayers): Ticker {
  const { kernel, actors, colliders, space } = layers;
  const blocked = new ActorPart<true>(kernel, actors, 'blocked', z.literal(true), () => true);
  const sliding = new ActorPart<Vector>(kernel, actors, 'slide', vectorSchema, () => ZERO_VECTOR);
  const release = (actor: Actor): void => {
    blocked.clear(actor);
    sliding.clear(actor);
  };
  actors.addAspect<ActorFields>({
    updated: (actor, { location, velocity }) => (location ?? velocity) && release(actor),
    describe(actor) {
      const slide = sliding.get(actor);
      return { blocked: blocked.get(actor) ?? false, ...(slide && { slide }) };
    },
  });

  function block(actor: Actor, hit: Hit, seconds: number): void {
    const [from, told] = [actor.location, sliding.get(actor) ?? ZERO_VECTOR];
    advance(layers, actor, actor.velocity, seconds, hit);
    const canSlide = kernel.content.derive(slides, actor.class);
    const slide = canSlide ? slideAlong(layers, actor, hit, seconds) : undefined;
    const isAsTold = canSlide
      ? isNear(slide ?? ZERO_VECTOR, told) && isNear(actor.location, travel(from, told, seconds))
      : hit.distance === 0;
    if (!blocked.get(actor) || !isAsTold) announceBlock(actor, hit.actor, slide);
  }

  function announceBlock(actor: Actor, by: Actor, slide?: Vector): void {
    blocked.set(actor, true);
    if (slide) sliding.set(actor, slide);
    else sliding.clear(actor);
    actors.emit('actor.blocked', actor, { by: by.id, location: actor.location, ...(slide && { slide }) });
  }

  function move(actor: Actor, seconds: number): void {
    if (!space.advanceIfClear(actor, seconds)) {
      const hit = findBlocker(layers, actor, actor.velocity, seconds);
      if (hit) return block(actor, hit, seconds);
      advance(layers, actor, actor.velocity, seconds);
    }
    if (!blocked.get(actor)) return;
    release(actor);
    actors.emit('actor.unblocked', actor, { location: actor.location });
  }

  return {
    name: 'movement',
    load: () => actors.movingCount,
    tick(seconds) {
      // In a pile each mover meets all the others. Once that has spent the budget, the rest wait a tick.
      let spender: Actor | undefined;
      const { moving } = actors;
      // By index: V8 compiles this loop as it runs, and an iterator then makes garbage for each actor.
      for (let index = 0; index < moving.length; index += 1) {
        const actor = moving[index] as Actor;
        if (spender && colliders.of(actor)) {
          if (!blocked.get(actor) || sliding.get(actor)) announceBlock(actor, spender);
          continue;
        }
        const before = space.pressedCount;
        move(actor, seconds);
        const work = Math.floor((space.pressedCount - before) / CONTACTS_PER_WORK);
        if (work > 0 && !kernel.work.spend('collisions', work)) spender = actor;
      }
    },
  };
}

function slides(content: WorldContent, className: string): boolean {
  const { definitions } = actorLineage<{ slides?: boolean }>(content, className);
  return definitions.findLast((each) => each.slides !== undefined)?.slides ?? false;
}

function isNear(first: Vector, second: Vector): boolean {
  return distanceBetween(first, second) < ROUNDING;
}

/** For the whole time, or as far as what it hits. */
function advance({ space }: SpaceLayers, actor: Actor, velocity: Vector, seconds: number, hit?: Hit): void {
  if (hit?.distance === 0) return;
  space.moveTo(actor, travel(actor.location, velocity, hit ? hit.distance / lengthOf(velocity) : seconds));
}

/** Spends the rest of a tick along the surface that was hit. Gives that velocity, unless it is stopped there too. */
function slideAlong(layers: SpaceLayers, actor: Actor, hit: Hit, seconds: number): Vector | undefined {
  const { velocity } = actor;
  const slide = subtract(velocity, scale(hit.normal, dot(velocity, hit.normal)));
  if (isNear(slide, ZERO_VECTOR)) return undefined;
  const rest = Math.max(0, seconds - hit.distance / lengthOf(velocity));
  // Shapes are convex, so only a rounding error could make it hit the same one again.
  const next = findBlocker(layers, actor, slide, rest, hit.actor);
  advance(layers, actor, slide, rest, next);
  return next ? undefined : slide;
}

/** An actor that is already inside another may leave it, and may not go deeper. */
function findBlocker(
  { space }: SpaceLayers,
  actor: Actor,
  velocity: Vector,
  seconds: number,
  ignored?: Actor,
): Hit | undefined {
  const speed = lengthOf(velocity);
  if (speed === 0) return undefined;
  const direction = scale(velocity, 1 / speed);
  return space.trace({
    body: space.bodyOf(actor),
    direction,
    length: speed * seconds,
    channel: MOVEMENT_CHANNEL,
    skips: (other) => other === actor || other === ignored,
    forgives: ({ isPenetrating, normal }) => isPenetrating && dot(normal, direction) > -1e-9,
  })[0];
}
