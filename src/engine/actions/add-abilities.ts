import * as z from 'zod';
import { bundleFields, flattenBundles } from '../abilities/bundles.js';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { reference } from '../kernel/markers.js';
import { mapResult } from '../kernel/result.js';
import { defineAction, sideFields, waitForField } from './action-type.js';

export const addAbilitiesAction = defineAction({
  name: 'AddAbilities',
  description: "Gives attribute sets, abilities and effects to the system of each of a class's receivers.",
  schema: z.strictObject({
    actorClass: reference(ACTOR_CLASSES),
    ...bundleFields,
    ...waitForField,
    ...sideFields,
  }),
  inWorld: {
    parts: (params) => [params],
    apply: ({ actorClass, waitFor, ...bundle }, { kernel, extensions, abilityRequests }) =>
      mapResult(kernel.definitions.use(ACTOR_CLASSES, actorClass), (name) =>
        extensions.add(abilityRequests.kind, {
          actorClass: name,
          waitFor,
          gift: flattenBundles(kernel.content, [bundle]),
        }),
      ),
  },
});
