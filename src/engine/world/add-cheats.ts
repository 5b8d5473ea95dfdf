import * as z from 'zod';
import { defineAction, sideFields } from '../actions/action-type.js';
import { errorOf } from '../kernel/findings.js';
import { succeed } from '../kernel/result.js';
import { jsonSchema, nameSchema } from '../kernel/schemas.js';
import { NESTABLE_COMMANDS } from './commands.js';

const MOST_COMMANDS = 1000;

const entrySchema = z.strictObject({
  name: nameSchema,
  description: z.string().default(''),
  commands: z
    .array(jsonSchema)
    .max(MOST_COMMANDS)
    .describe('As in a batch, but for `step`, `setExperience` and `runCheat`.'),
  ...sideFields,
});

export const addCheatsAction = defineAction({
  name: 'AddCheats',
  description: 'Adds named lists of commands, which operators can run in the world.',
  schema: z.strictObject({ cheats: z.array(entrySchema), ...sideFields }),
  check: ({ cheats }) =>
    cheats.flatMap(({ commands }, cheat) =>
      commands.flatMap((command, index) => {
        const parsed = NESTABLE_COMMANDS.parse(command);
        const issues = parsed.ok ? [] : parsed.error;
        return issues.map(({ path, message }) => ({
          ...errorOf('invalid_value', message),
          path: ['cheats', cheat, 'commands', index, ...path],
        }));
      }),
    ),
  inWorld: {
    parts: ({ cheats }) => cheats,
    apply: ({ name, description, commands }, { entries }) =>
      succeed(entries.addToWorld('cheats', { name, description, commands })),
  },
});
