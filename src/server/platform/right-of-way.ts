import { Injectable } from '@nestjs/common';

/** No write holds the fleet up for longer, and no stream of them does at a stretch. */
export const LONGEST_RIGHT_OF_WAY_MS = 100;
/** So few that a turn of the event loop stays short, and a write that has just come is soon read. */
export const MOST_IN_A_TURN = 8;
/** Turns may be long for other reasons, and the queue must not then grow until agents go stale. */
export const LONGEST_WAIT_MS = 1000;

/** Has the fleet's traffic stand aside for an operator's write, so that a flood cannot delay it. */
@Injectable()
export class RightOfWay {
  readonly #waiting: { readonly sinceMs: number; readonly goOn: () => void }[] = [];
  #holders = 0;
  /** How many of those who wait have done so for long enough to pass a holder. */
  #overdue = 0;
  #passedInTurn = 0;
  #isTurnDue = false;
  #patience: NodeJS.Timeout | undefined;

  /** Returns the function that gives it up. */
  take(): () => void {
    let isHeld = true;
    const giveUp = (): void => {
      if (!isHeld) return;
      isHeld = false;
      clearTimeout(timer);
      this.#holders -= 1;
      if (this.#waiting.length > 0) this.#planAhead();
    };
    const timer = setTimeout(giveUp, LONGEST_RIGHT_OF_WAY_MS);
    this.#holders += 1;
    return giveUp;
  }

  /** What to wait for, or nothing if the way is clear. Those who wait go on in the order in which they came. */
  giveWay(): Promise<void> | undefined {
    const isClear = this.#holders === 0 && this.#waiting.length === 0 && this.#passedInTurn < MOST_IN_A_TURN;
    if (isClear) this.#passedInTurn += 1;
    this.#planAhead();
    return isClear
      ? undefined
      : new Promise((goOn) => this.#waiting.push({ sinceMs: performance.now(), goOn }));
  }

  #planAhead(): void {
    if (this.#holders > 0 && this.#overdue === 0) {
      this.#patience ??= setTimeout(() => this.#losePatience(), LONGEST_RIGHT_OF_WAY_MS);
      return;
    }
    if (!this.#isTurnDue) setImmediate(() => this.#beginTurn());
    this.#isTurnDue = true;
  }

  #beginTurn(): void {
    this.#isTurnDue = false;
    const lateSinceMs = performance.now() - LONGEST_WAIT_MS;
    let count = Math.min(MOST_IN_A_TURN, this.#holders > 0 ? this.#overdue : Infinity);
    while ((this.#waiting[count]?.sinceMs ?? Infinity) <= lateSinceMs) count += 1;
    const passing = this.#waiting.splice(0, count);
    this.#passedInTurn = passing.length;
    this.#overdue = Math.max(0, this.#overdue - passing.length);
    for (const { goOn } of passing) goOn();
    if (this.#waiting.length === 0) this.#regainPatience();
    if (passing.length + this.#waiting.length > 0) this.#planAhead();
  }

  #regainPatience(): void {
    clearTimeout(this.#patience);
    this.#patience = undefined;
  }

  #losePatience(): void {
    this.#patience = undefined;
    this.#overdue = this.#waiting.length;
    if (this.#overdue > 0) this.#planAhead();
  }
}
