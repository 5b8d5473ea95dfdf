import { Injectable } from '@nestjs/common';

/** No write holds the fleet up for longer, and no stream of them does at a stretch. */
export const LONGEST_RIGHT_OF_WAY_MS = 100;

/** Has the fleet's traffic stand aside while an operator's write is under way, so that a flood cannot delay it. */
@Injectable()
export class RightOfWay {
  #holders = 0;
  #clearance: { readonly cleared: Promise<void>; clear(): void } | undefined;

  /** Returns the function that gives it up. */
  take(): () => void {
    let isHeld = true;
    const giveUp = (): void => {
      if (!isHeld) return;
      isHeld = false;
      clearTimeout(timer);
      this.#holders -= 1;
      if (this.#holders === 0) this.#clearance?.clear();
    };
    const timer = setTimeout(giveUp, LONGEST_RIGHT_OF_WAY_MS);
    this.#holders += 1;
    return giveUp;
  }

  /** What to wait for, or nothing if the way is clear. Those who wait go on in the order in which they came. */
  giveWay(): Promise<void> | undefined {
    if (this.#holders === 0) return undefined;
    if (!this.#clearance) {
      let resolve: () => void;
      const clear = (): void => {
        clearTimeout(timer);
        this.#clearance = undefined;
        resolve();
      };
      const timer = setTimeout(clear, LONGEST_RIGHT_OF_WAY_MS);
      this.#clearance = { cleared: new Promise((done) => (resolve = done)), clear };
    }
    return this.#clearance.cleared;
  }
}
