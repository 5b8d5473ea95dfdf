import { setTimeout as sleep } from 'node:timers/promises';
import { plain } from '../terminal.js';

const LOOK_EVERY_MS = 700;
const CLEAR_LINE = '\r\u001b[K';

/**
 * Says on standard error how things stand, for as long as `work` takes. Quick work says nothing.
 * A terminal has one line rewritten, and a log gets a line for each change.
 */
export async function withProgress<Value>(
  work: Promise<Value>,
  describe: (signal: AbortSignal) => Promise<string>,
): Promise<Value> {
  const { stderr } = process;
  const done = new AbortController();
  const started = Date.now();
  let shown = '';

  async function watch(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(LOOK_EVERY_MS, undefined, { signal });
      const line = await describe(signal).then(plain, () => shown);
      signal.throwIfAborted();
      const seconds = Math.round((Date.now() - started) / 1000);
      if (stderr.isTTY)
        stderr.write(CLEAR_LINE + `${seconds} s  ${line}`.slice(0, (stderr.columns || 80) - 1));
      else if (line !== shown) stderr.write(`${line}\n`);
      shown = line;
    }
  }

  watch(done.signal).catch(() => undefined);
  try {
    return await work;
  } finally {
    done.abort();
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}
