import * as z from 'zod';
import { ACTOR_CLASSES } from '../../actors/actor-classes.js';
import { reference } from '../../kernel/markers.js';
import { caselessEnum, namedRecord } from '../../kernel/schemas.js';
import { secondsSchema } from '../../kernel/time.js';
import { travel, vectorSchema, ZERO_VECTOR } from '../../spatial/transform.js';
import { defineStep } from '../ability-step.js';

export const spawnActorStep = defineStep({
  name: 'SpawnActor',
  description:
    "Spawns an actor on the avatar's team, facing as it does. If the spawn is refused, the ability is cancelled.",
  schema: z.strictObject({
    class: reference(ACTOR_CLASSES),
    at: caselessEnum(['Self', 'TargetLocation', 'Origin'])
      .default('Self')
      .describe("The avatar's place, the ability's target location, or the world's origin."),
    offset: vectorSchema.optional().describe('From there, in world space.'),
    facts: namedRecord(z.boolean()).optional(),
    lifespan: secondsSchema.optional(),
    asAvatar: z
      .boolean()
      .default(false)
      .describe(
        "Links it to the owner as its player state, in place of the present avatar, and gives it the owner's controller.",
      ),
    asTarget: z.boolean().default(false).describe('Makes it the only one of Targets.'),
  }),
  run({ class: className, at, offset = ZERO_VECTOR, facts, lifespan, asAvatar, asTarget }, run) {
    const { actors } = run.layers;
    const { avatar, owner, activation } = run;
    const place = {
      Self: avatar.location,
      TargetLocation: activation.location ?? avatar.location,
      Origin: ZERO_VECTOR,
    }[at];
    const links = asAvatar && { playerState: owner.id, controller: avatar.controller ?? owner.controller };
    const spawned = actors.spawn({
      class: className,
      location: travel(place, offset, 1),
      rotation: avatar.rotation,
      team: avatar.team ?? owner.team,
      facts,
      lifespan,
      ...links,
    });
    if (!spawned.ok) return { go: 'cancel', reason: spawned.error.detail };
    if (asAvatar && avatar !== owner && avatar.id !== spawned.value.controller)
      actors.update(avatar, { playerState: null });
    if (asTarget) run.setTargets([{ actor: spawned.value }]);
    return undefined;
  },
});
