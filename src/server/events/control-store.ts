import { randomBytes } from 'node:crypto';
import { EntitySchema, LessThan, LessThanOrEqual } from 'typeorm';
import type { StreamEvent } from '../../protocol/streams.js';
import { integerColumn, primary, textColumn } from '../platform/database/columns.js';
import type { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { EventHistory, type Epoch, type HistoryLimits, type KeptEvent } from './event-history.js';

const ENVELOPE_BYTES = 100;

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

/** Reads the stored history, and records a new epoch at its head. */
export async function openControlHistory(database: Database, limits: HistoryLimits): Promise<EventHistory> {
  const newest = await database
    .read(controlEventEntity)
    .find({ order: { seq: 'DESC' }, take: limits.maxHistoryEvents });
  const earlier = await database.read(controlEpochEntity).find({ order: { ordinal: 'ASC' } });
  const head = newest[0]?.seq ?? 0;
  // Rows are pruned later than their epochs, and no cursor can name an event whose epoch is gone.
  const rows = newest.filter(({ seq }) => seq > (earlier[0]?.startSeq ?? head)).reverse();
  const tail = head - rows.length;
  const epoch = {
    ordinal: (earlier.at(-1)?.ordinal ?? 0) + 1,
    id: randomBytes(9).toString('base64url'),
    startSeq: head,
  };
  const epochs = [...earlier, epoch].filter((_, index, all) => (all[index + 1]?.startSeq ?? head) >= tail);

  await database.write(async (transaction) => {
    await transaction.insert(controlEpochEntity, [epoch]);
    await transaction.delete(controlEpochEntity, { ordinal: LessThan(epochs[0]?.ordinal ?? 0) });
  });
  const history = new EventHistory(epochs, tail, limits);
  history.append(rows.map((row) => new StoredEvent(row)));
  return history;
}

export function pruneControlEvents(transaction: Transaction, throughSeq: number): Promise<void> {
  return transaction.delete(controlEventEntity, { seq: LessThanOrEqual(throughSeq) });
}
