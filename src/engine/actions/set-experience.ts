import * as z from 'zod';
import { defineCommand, type Task } from '../kernel/command.js';
import type { Holds } from '../kernel/header.js';
import type { Kernel } from '../kernel/kernel.js';
import { refuse, succeed, type Failure, type Refused } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import { EXPERIENCES, findExperience, holdsOf } from './experiences.js';
import type { Reconciler } from './reconciler.js';

export const EXPERIENCE_STATES = [
  'Loading',
  'LoadingGameFeatures',
  'ExecutingActions',
  'Loaded',
  'Failed',
] as const;

interface Layers {
  readonly kernel: Kernel;
  readonly reconciler: Reconciler;
  describe(): object;
}

export function refuseExperience(experience: string | null, error: Failure): Refused {
  return refuse('experience_failed', `The experience ${experience} did not load. ${error.message}`, {
    experience,
    error,
  });
}

export const setExperience = defineCommand({
  type: 'setExperience',
  schema: z.strictObject({ experience: nameSchema.nullable().describe('Null leaves the world with none.') }),
  isLong: true,
  *run(layers: Layers, input): Task {
    const { kernel, reconciler } = layers;
    const declared =
      input.experience === null ? succeed(null) : kernel.definitions.find(EXPERIENCES, input.experience);
    if (!declared.ok) return declared;
    const experience = declared.value;
    const find = (): ReturnType<typeof findExperience> =>
      experience === null ? undefined : findExperience(kernel.content, experience);
    const announce = (state: (typeof EXPERIENCE_STATES)[number], error?: Failure): void =>
      kernel.emit('experience.state-changed', { experience, state, ...(error && { error }) });

    announce('Loading');
    const holds: Holds = holdsOf(find());
    announce('LoadingGameFeatures');
    // The new holds are taken before the old are dropped, so that what both need never blinks.
    let failure = yield {
      need: 'holds',
      holds: [...kernel.header.holds, ...holds],
      awaited: holds.map(({ feature }) => feature),
    };
    const next = find();
    if (experience !== null && !next)
      failure ??= { code: 'unknown_reference', message: 'Its feature was unregistered meanwhile.' };
    failure ??= reconciler.prepareFor(next);
    if (!failure) {
      announce('ExecutingActions');
      failure = reconciler.adopt(next);
    }
    reconciler.reconcile();
    if (!failure) kernel.header.holds = holds;
    announce(failure ? 'Failed' : 'Loaded', failure);
    yield { need: 'holds', holds: kernel.header.holds, awaited: [] };
    return failure ? refuseExperience(experience, failure) : succeed(layers.describe());
  },
});
