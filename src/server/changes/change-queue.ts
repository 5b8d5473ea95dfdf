import { Injectable } from '@nestjs/common';
import { ControlLog, together, type ControlEdit } from '../events/control-log.js';
import { WriteBatcher, type Batch } from '../events/write-batcher.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { TargetStore } from '../features/target-store.js';
import { Config } from '../platform/config.js';
import { Receipts, type Idempotency } from '../platform/database/receipts.js';
import type { TargetWrite } from './change-writer.js';

type Check<Answer> = () => TargetWrite<Answer>;

/** Lets requests for targets share a commit. Each is checked against the targets that those before it will store. */
@Injectable()
export class ChangeQueue {
  readonly #batcher: WriteBatcher<Check<unknown>>;

  constructor(
    private readonly config: Config,
    private readonly targets: TargetStore,
    private readonly runner: FeatureRunner,
    controlLog: ControlLog,
    receipts: Receipts,
  ) {
    this.#batcher = new WriteBatcher(controlLog, receipts, () => this.#openBatch());
  }

  /** `check` must not read the machines, which have yet to hear of the writes before it. */
  async write<Answer>(idempotency: Idempotency | undefined, check: Check<Answer>): Promise<Answer> {
    this.#batcher.requireRoom(this.config.limits.maxQueuedWrites);
    return (await this.#batcher.write(check, idempotency)) as Answer;
  }

  #openBatch(): Batch<Check<unknown>> {
    const edits: ControlEdit[] = [];
    return {
      add: (check) => {
        const write = check();
        this.targets.assume(write.rows);
        edits.push(write);
        return write.answer;
      },
      close: () => {
        this.targets.dropAssumptions();
        const edit = together(...edits);
        return { ...edit, apply: () => this.runner.inOneGo(() => edit.apply?.()) };
      },
    };
  }
}
