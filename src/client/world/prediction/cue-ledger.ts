import type { Cue } from '../mirror-types.js';

const MOST_REMEMBERED = 256;

/** The cues that predictions have played, so that the server's copies of them are not played again. */
export class CueLedger {
  /** By prediction key, oldest first. They outlast the verdict, as a server that crashed may run a command again. */
  readonly #played = new Map<string, readonly Cue[]>();

  note(key: string, cues: readonly Cue[]): void {
    this.#played.set(key, cues);
    for (const oldest of this.#played.keys()) {
      if (this.#played.size <= MOST_REMEMBERED) return;
      this.#played.delete(oldest);
    }
  }

  /** A copy of what a key has played, for its echoes to be crossed off. */
  open(key: unknown): Cue[] | undefined {
    return this.#played.get(key as string)?.slice();
  }

  /** Its running cues were ended, so the server's would be news. */
  noteUndone(key: string): void {
    const cues = this.#played.get(key);
    if (cues)
      this.#played.set(
        key,
        cues.filter(({ event }) => event === 'Executed'),
      );
  }
}

/** Says whether `cue` was among them. */
export function crossOff(awaited: Cue[], cue: Cue): boolean {
  const index = awaited.findIndex(
    ({ actor, tag, event }) => actor === cue.actor && tag === cue.tag && event === cue.event,
  );
  return index >= 0 && awaited.splice(index, 1).length > 0;
}

/** What ends the running cues among these. */
export function endingsOf(cues: readonly Cue[]): Cue[] {
  return cues
    .filter(({ event }) => event === 'OnActive')
    .map(({ actor, tag }) => ({ actor, tag, event: 'Removed' }));
}
