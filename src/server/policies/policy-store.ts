import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EntitySchema } from 'typeorm';
import { policySchema, type Policy } from '../../engine/features/policy.js';
import { ControlLog } from '../events/control-log.js';
import { integerColumn, primary, textColumn } from '../platform/database/columns.js';
import { Database } from '../platform/database/database.js';
import type { Topic } from '../platform/database/notices.js';
import type { Write } from '../platform/http/call.js';
import { checkIfMatch } from '../platform/http/etag.js';
import type { Progress, Settling } from '../platform/settling.js';

const POLICY_ID = 'current';

export const policyEntity = new EntitySchema<{ id: string; revision: number; document: string }>({
  name: 'policies',
  columns: {
    id: primary(textColumn('id')),
    revision: integerColumn('revision'),
    document: textColumn('document'),
  },
});

export interface PolicyVersion {
  readonly policy: Policy;
  readonly revision: number;
}

@Injectable()
export class PolicyStore implements OnModuleInit {
  #current: PolicyVersion = { policy: policySchema.parse({}), revision: 0 };
  readonly #enforcers: (() => Settling)[] = [];
  readonly #replaced: Topic<PolicyVersion>;
  /** Of what the current policy set moving. */
  #settlings: Settling[] = [];

  constructor(
    private readonly database: Database,
    private readonly controlLog: ControlLog,
  ) {
    this.#replaced = database.notices.topic('policy', (next) => {
      this.#current = next;
      this.#settlings = this.#enforcers.map((enforce) => enforce());
    });
  }

  get current(): PolicyVersion {
    return this.#current;
  }

  async onModuleInit(): Promise<void> {
    const row = await this.database.read(policyEntity).findOneBy({ id: POLICY_ID });
    if (row)
      this.#current = {
        policy: { ...this.#current.policy, ...(JSON.parse(row.document) as Policy) },
        revision: row.revision,
      };
  }

  /** `enforce` is called as soon as a new policy is stored, and the request waits for what it started. */
  addEnforcer(enforce: () => Settling): void {
    this.#enforcers.push(enforce);
  }

  async replace(policy: Policy, write: Write, waitSeconds: number): Promise<Progress<PolicyVersion>> {
    const { answer, isRepeat } = await this.controlLog.write(write.idempotency, () => {
      checkIfMatch(write.ifMatch, this.#current.revision, 'The policy');
      const next = { policy, revision: this.#current.revision + 1 };
      const row = { id: POLICY_ID, revision: next.revision, document: JSON.stringify(policy) };
      return {
        answer: next,
        events: [{ type: 'policy.changed', data: { policy, by: write.caller.name } }],
        store: (transaction) => transaction.upsert(policyEntity, [row]),
        ...this.#replaced(next),
      };
    });
    const settlings = isRepeat ? [] : this.#settlings;
    const arrivals = await Promise.all(settlings.map((settle) => settle(waitSeconds)));
    await this.controlLog.flush();
    return { value: answer, hasArrived: arrivals.every(Boolean) };
  }
}
