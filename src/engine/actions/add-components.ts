import * as z from 'zod';
import { ACTOR_CLASSES, actorClassTree } from '../actors/actor-classes.js';
import { COMPONENT_CLASSES, componentClassTree } from '../components/component-classes.js';
import { findRequestFault, flagsSchema } from '../components/component-requests.js';
import { errorOf } from '../kernel/findings.js';
import { reference } from '../kernel/markers.js';
import { defineAction, sideFields, waitForField } from './action-type.js';

const entrySchema = z.strictObject({
  actorClass: reference(ACTOR_CLASSES),
  componentClass: reference(COMPONENT_CLASSES),
  flags: flagsSchema,
  ...sideFields,
});

export const addComponentsAction = defineAction({
  name: 'AddComponents',
  description: 'Puts components on every receiver of a class, present and future.',
  schema: z.strictObject({ components: z.array(entrySchema), ...waitForField, ...sideFields }),
  check: ({ components }, context) =>
    components.flatMap(({ actorClass, componentClass }, index) => {
      const [component, actor] = [
        componentClassTree.draftLineage(context, componentClass),
        actorClassTree.draftLineage(context, actorClass),
      ];
      const fault = findRequestFault(component.names, actor.names);
      return fault === undefined
        ? []
        : [{ ...errorOf('invalid_component_request', fault), path: ['components', index] }];
    }),
  inWorld: {
    parts: ({ components, waitFor }) => components.map((entry) => ({ ...entry, waitFor })),
    apply: (entry, { requests }) => requests.add(entry),
  },
});
