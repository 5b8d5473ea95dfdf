import type { Kernel, KernelParts } from '../kernel/kernel.js';
import { copyOf } from '../kernel/plain-data.js';
import { valueOf, type Result } from '../kernel/result.js';
import { BudgetSpent, type WorldReader } from '../kernel/script-world.js';
import { toSeconds } from '../kernel/time.js';

interface ScriptTarget {
  readonly id: string;
  kernel(): Kernel;
  read(query: unknown): Result<unknown>;
  runNested(command: unknown): Result<unknown>;
}

/** What a project's code is handed. Data is copied both ways, so that it can change a world only by commands. */
export function createScripts(target: ScriptTarget): KernelParts['scripts'] {
  const reader: WorldReader = {
    id: target.id,
    get time() {
      return toSeconds(target.kernel().header.timeUs);
    },
    get settings() {
      return copyOf(target.kernel().header.settings);
    },
    read: (query) => copyOf(valueOf(target.read(query))),
  };
  const writer = Object.assign(Object.create(reader) as WorldReader, {
    random: (): number => target.kernel().random(),
    run(command: { readonly type: string }): unknown {
      if (!target.kernel().work.spend(command.type))
        throw new BudgetSpent('The work budget is spent (--max-command-work).');
      return copyOf(valueOf(target.runNested(copyOf(command))));
    },
  });
  return { reader, writer };
}
