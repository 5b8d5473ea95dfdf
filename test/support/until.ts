import { vi } from 'vitest';

/** Long enough for a busy machine. Nothing waits this long unless the test is about to fail. */
export const PATIENCE_MS = 20_000;

/** Asks again and again until `probe` gives something truthy, and returns that. */
export function until<Value>(
  probe: () => Value | Promise<Value>,
  what: string = probe.toString(),
  patienceMs = PATIENCE_MS,
): Promise<NonNullable<Value>> {
  const ask = async (): Promise<NonNullable<Value>> => {
    const value = await probe();
    if (!value) throw new Error(`Gave up waiting for ${what}`);
    return value;
  };
  return vi.waitFor(ask, { timeout: patienceMs, interval: 15 });
}
