import * as z from 'zod';
import { defineCommand, type Task } from '../kernel/command.js';
import { foreseeFirings } from '../kernel/foresight.js';
import { refuse, succeed } from '../kernel/result.js';
import { LONGEST_SECONDS, toMicroseconds, toSeconds } from '../kernel/time.js';
import type { WorldLayers } from './layers.js';

const WORK_BETWEEN_BREATHS = 256;

export const step = defineCommand({
  type: 'step',
  schema: z.strictObject({ seconds: z.number().min(0).describe('Rounded to whole microseconds.') }),
  isLong: true,
  *run(layers: WorldLayers, { seconds }): Task {
    const { clock, header, host } = layers.kernel;
    if (header.settings.clock !== 'Manual')
      return refuse(
        'not_manual',
        'This world runs in real time. Only one with "clock": "Manual" can be stepped.',
      );
    const askedUs = clock.nowUs + toMicroseconds(seconds);
    const targetUs = Math.min(askedUs, toMicroseconds(LONGEST_SECONDS));
    const stop = (cause: string): ReturnType<typeof refuse> =>
      refuse('step_limit', `The step stopped at ${toSeconds(clock.nowUs)} s: ${cause}`, {
        time: toSeconds(clock.nowUs),
      });

    const { maxStepWork, maxOversizedStepWork = Infinity } = host.limits;
    const rule = `one step may do ${maxStepWork} units of work (--max-step-work)`;

    let [spent, lastBreath, nextLook] = [0, 0, maxOversizedStepWork];
    for (let work; (work = clock.advanceOnce(targetUs)) > 0;) {
      spent += work;
      if (spent > maxStepWork && clock.nextDueUs <= targetUs) return stop(`${rule}. Step again to go on.`);
      if (spent > nextLook) {
        nextLook = 2 * spent;
        const firings = foreseeFirings(clock.timers, targetUs, spent);
        if (firings > maxStepWork) {
          return stop(
            `${rule}, and its repeating timers would need ${firings} more, so it ended early (--max-oversized-step-work). Go on in shorter steps.`,
          );
        }
      }
      if (spent - lastBreath < WORK_BETWEEN_BREATHS) continue;
      lastBreath = spent;
      yield { need: 'breath' };
    }
    return targetUs < askedUs ? stop('a world can get no older.') : succeed(layers.describe());
  },
});
