import * as z from 'zod';
import { defineStep, recipientSchema } from '../ability-step.js';

export const destroyActorStep = defineStep({
  name: 'DestroyActor',
  description: 'Destroys actors. `Self` is the avatar, so a system on a player state lives on.',
  schema: z.strictObject({ to: recipientSchema }),
  run: ({ to }, run) =>
    run.forEach(to, ({ actor }) => {
      const { actors, systems } = run.layers;
      const body = systems.isOwner(actor) ? systems.avatarOf(actor) : actor;
      if (body) actors.destroy(body);
    }),
});
