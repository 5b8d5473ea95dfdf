/**
 * Lets jobs that wait in one queue end together. Whatever follows the machines looks at every feature after
 * each report of progress, so a thousand jobs that ended one by one would cost a million looks.
 */
export class Convoy {
  readonly #ended: (() => void)[] = [];
  #underWay = 0;

  /** Settles as `job` does, once as many have ended as are still under way. So no job may wait for another's end. */
  async join<Value>(job: Promise<Value>): Promise<Value> {
    this.#underWay += 1;
    try {
      return await job;
    } finally {
      this.#underWay -= 1;
      await new Promise<void>((release) => {
        if (this.#ended.push(release) >= this.#underWay) for (const each of this.#ended.splice(0)) each();
      });
    }
  }
}
