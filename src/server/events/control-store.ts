import { randomBytes } from 'node:crypto';
import { EntitySchema, LessThan, LessThanOrEqual } from 'typeorm';
import type { StreamEvent } from '../../protocol/streams.js';
import { integerColumn, primary, textColumn } from '../platform/database/columns.js';
import type { Database, Store } from '../platform/database/database.js';
import type { News } from '../platform/database/notices.js';
import type { Transaction } from '../platform/database/transaction.js';
import {
  EventHistory,
  stillNeeded,
  type Epoch,
  type HistoryLimits,
  type KeptEvent,
} from './event-history.js';

const ENVELOPE_BYTES = 100;
const NEW_EPOCH = 'epoch';

export interface EventRow {
  readonly seq: number;
  readonly type: string;
  readonly at: string;
  readonly data: string;
}

export const controlEventEntity = new EntitySchema<EventRow>({
  name: 'control_events',
  columns: {
    seq: primary(integerColumn('seq')),
    type: textColumn('type'),
    at: textColumn('at'),
    data: textColumn('data'),
  },
});

export const controlEpochEntity = new EntitySchema<Epoch & { ordinal: number }>({
  name: 'control_epochs',
  columns: {
    ordinal: primary(integerColumn('ordinal')),
    id: textColumn('id'),
    startSeq: integerColumn('start_seq'),
  },
});

/** It stays the stored text until it is read, so a live subscriber and one after a restart get the same event. */
export class StoredEvent implements KeptEvent {
  constructor(
    private readonly row: EventRow,
    readonly feature: unknown = (JSON.parse(row.data) as StreamEvent['data']).feature,
  ) {}

  get type(): string {
    return this.row.type;
  }

  get bytes(): number {
    return this.row.data.length + ENVELOPE_BYTES;
  }

  get event(): StreamEvent {
    const { seq, type, at, data } = this.row;
    return { seq, type, at, data: JSON.parse(data) as StreamEvent['data'] };
  }
}

export async function readControlHistory(database: Database, limits: HistoryLimits): Promise<EventHistory> {
  const newest = await database
    .read(controlEventEntity)
    .find({ order: { seq: 'DESC' }, take: limits.maxHistoryEvents });
  const epochs = await database.read(controlEpochEntity).find({ order: { ordinal: 'ASC' } });
  const head = newest[0]?.seq ?? 0;
  // Rows are pruned later than their epochs, and no cursor can name an event whose epoch is gone.
  const rows = newest.filter(({ seq }) => seq > (epochs[0]?.startSeq ?? head)).reverse();
  const history = new EventHistory(epochs, head - rows.length, limits);
  history.append(rows.map((row) => new StoredEvent(row)));
  database.notices.topic<Epoch>(NEW_EPOCH, (epoch) => history.begin(epoch));
  return history;
}

/** Inside a turn: a new epoch at the head, in place of those whose events have all gone. */
export async function newEpoch(database: Database, history: EventHistory): Promise<News & { store: Store }> {
  const earlier = await database.read(controlEpochEntity).find({ order: { ordinal: 'ASC' } });
  const epoch = {
    ordinal: (earlier.at(-1)?.ordinal ?? 0) + 1,
    id: randomBytes(9).toString('base64url'),
    startSeq: history.head,
  };
  const [oldest] = stillNeeded([...earlier, epoch], history.tail);
  return {
    store: async (transaction) => {
      await transaction.insert(controlEpochEntity, [epoch]);
      await transaction.delete(controlEpochEntity, { ordinal: LessThan(oldest?.ordinal ?? 0) });
    },
    notices: [{ topic: NEW_EPOCH, data: epoch }],
    apply: () => history.begin(epoch),
  };
}

export function pruneControlEvents(transaction: Transaction, throughSeq: number): Promise<void> {
  return transaction.delete(controlEventEntity, { seq: LessThanOrEqual(throughSeq) });
}
