import { execFileSync, spawnSync } from 'node:child_process';
import { onTestFinished } from 'vitest';

/** `prlimit` is part of every Linux. Other systems cannot change the limits of a running process. */
export const CAN_FILL_DISK = spawnSync('prlimit', ['--version']).status === 0;

if (!CAN_FILL_DISK) console.warn('SKIPPED: the tests of a full disk need prlimit, from util-linux.');

/** Has the system refuse all that a process writes to files, until the returned function is called. */
export function fillDisk(pid: number | undefined): () => void {
  const limit = (bytes: string): void => void execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
  let isFull = true;
  const makeRoom = (): void => {
    if (isFull) limit('unlimited');
    isFull = false;
  };
  limit('0');
  onTestFinished(makeRoom);
  return makeRoom;
}
