/** What every layer adds to an actor's class, to a spawn and to an update. */
import * as z from 'zod';
import { abilitySystemFields } from '../abilities/class-systems.js';
import { moveSpeedFields } from '../abilities/steering.js';
import { ACTOR_CLASSES, actorClassFields, actorClassTree } from '../actors/actor-classes.js';
import { onActorSchema, settledView, withActor, type ActorLayers } from '../actors/actor-commands.js';
import { actorFieldsSchema, spawnFieldsSchema } from '../actors/actor.js';
import { colliderFields, socketFields } from '../actors/colliders.js';
import { slideFields } from '../actors/movement.js';
import { attributeFields } from '../attributes/set-holdings.js';
import { checkBuiltInComponents } from '../components/class-checks.js';
import { componentClassFields } from '../components/components.js';
import { readyFields, receiverFields } from '../components/receivers.js';
import { defineCommand } from '../kernel/command.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { targetingParamsFields } from '../targeting/searches.js';

export const actorClassesSection: DefinitionSection = {
  name: ACTOR_CLASSES,
  description: 'Kinds of actor. A subclass inherits everything, and adds to the lists of its parent.',
  shape: 'map',
  schema: z.strictObject({
    ...actorClassFields,
    ...componentClassFields,
    ...receiverFields,
    ...abilitySystemFields,
    ...colliderFields,
    ...socketFields,
    ...moveSpeedFields,
    ...slideFields,
  }),
  check(_definition, context) {
    const findings = actorClassTree.check(context);
    return findings.length > 0 ? findings : checkBuiltInComponents(context);
  },
};

export const spawnActor = defineCommand({
  type: 'spawnActor',
  schema: spawnFieldsSchema.extend({
    ...receiverFields,
    ...readyFields,
    ...attributeFields,
    ...colliderFields,
    ...targetingParamsFields,
  }),
  run: (layers: ActorLayers, fields) => settledView(layers, layers.actors.spawn(fields)),
});

export const updateActor = defineCommand({
  type: 'updateActor',
  schema: onActorSchema.extend({
    ...actorFieldsSchema.shape,
    ...receiverFields,
    ...attributeFields,
    ...colliderFields,
    ...targetingParamsFields,
  }),
  run: (layers: ActorLayers, { actor, ...fields }) =>
    withActor(layers, actor, (found) => settledView(layers, layers.actors.update(found, fields))),
});
