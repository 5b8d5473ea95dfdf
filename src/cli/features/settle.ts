import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Api, CallOptions, Feature } from '../../client/index.js';
import { randomId } from '../../client/retry.js';
import { withProgress } from '../remote/progress.js';
import { describeState, type ChangeFlags } from './change.js';

const LONGEST_WAIT_SECONDS = 300;
const ASK_AGAIN_MS = 500;
const ON_ITS_WAY = 202;

/** Makes a request that answers with its feature, and waits until the server has carried it out. */
export async function requestUntilSettled(
  api: Api,
  name: string,
  { wait, timeout }: ChangeFlags,
  request: (waitSeconds: number, options: CallOptions) => Promise<Answer<unknown>>,
): Promise<Feature> {
  // A repeat under the same key stores nothing, and says how the feature stands.
  const options = { idempotencyKey: randomId() };
  const deadline = Date.now() + timeout * 1000;

  async function settle(): Promise<Feature> {
    let answer = (await request(
      wait ? Math.min(timeout, LONGEST_WAIT_SECONDS) : 0,
      options,
    )) as Answer<Feature>;
    const { targetState } = answer.data;
    while (wait && answer.status === ON_ITS_WAY) {
      if (Date.now() >= deadline)
        throw new Error(
          `After ${timeout} s (--timeout), ${describeState(answer.data)}\nThe request is stored and goes on. Follow it with "gameplane features show".`,
        );
      await sleep(ASK_AGAIN_MS);
      answer = (await request(0, options)) as Answer<Feature>;
      if (answer.data.targetState !== targetState)
        throw new Error(`A newer request came first: ${describeState(answer.data)}`);
    }
    return answer.data;
  }

  return withProgress(settle(), async (signal) => describeState(await api.getFeature({ name }, { signal })));
}
