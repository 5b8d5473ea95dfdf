import * as z from 'zod';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import { quote } from '../kernel/findings.js';
import { didYouMean, foldName } from '../kernel/names.js';
import { pageBy, pageFields } from '../kernel/paging.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import type { WorldLayers } from './layers.js';

interface Cheat {
  readonly name: string;
  readonly commands: readonly unknown[];
}

export interface CommandRunner {
  /** Runs a command that is not long, from inside another. */
  runNested(command: unknown): Result<unknown>;
}

/** Of two with one name, the one that was added first. */
function cheatsOf({ entries }: WorldLayers): Cheat[] {
  const all = entries.ofWorld('cheats') as unknown as Cheat[];
  return all.filter(
    (cheat, index) => all.findIndex(({ name }) => foldName(name) === foldName(cheat.name)) === index,
  );
}

export const listCheats = defineQuery({
  type: 'listCheats',
  schema: z.strictObject(pageFields),
  run: (layers: WorldLayers, page) =>
    succeed(
      pageBy(
        cheatsOf(layers),
        ({ name }) => name,
        page,
        (cheat) => cheat,
      ),
    ),
});

export const runCheat = defineCommand({
  type: 'runCheat',
  schema: z.strictObject({ cheat: lookupSchema }),
  onlyForOperators: true,
  run(layers: WorldLayers & CommandRunner, input) {
    const cheats = cheatsOf(layers);
    const cheat = cheats.find(({ name }) => foldName(name) === foldName(input.cheat));
    if (!cheat)
      return refuse(
        'not_found',
        `There is no cheat ${quote(input.cheat)} in this world.${didYouMean(
          input.cheat,
          cheats.map(({ name }) => name),
        )}`,
      );
    const results = cheat.commands.map((command) => {
      const result = layers.runNested(command);
      layers.kernel.work.finish();
      return result;
    });
    return succeed({ results });
  },
});
