import { Injectable } from '@nestjs/common';
import { EntitySchema, LessThan, MoreThan } from 'typeorm';
import { integerColumn, primary, textColumn } from '../../platform/database/columns.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { passFences, type Fenced } from '../fences.js';

export interface RecordingRow {
  readonly world: string;
  readonly startedAtMs: number;
  /** 0 while the world exists. */
  endedAtMs: number;
  bytes: number;
  truncated: 0 | 1;
}

export interface PartRow {
  readonly world: string;
  /** How many bytes of the recording come before it. */
  readonly start: number;
  /** JSON objects, joined by commas. */
  readonly steps: string;
}

export interface RecordingWrite extends Fenced {
  readonly row: RecordingRow;
  readonly parts: readonly PartRow[];
}

export const recordingEntity = new EntitySchema<RecordingRow>({
  name: 'recordings',
  columns: {
    world: primary(textColumn('world')),
    startedAtMs: integerColumn('started_at_ms'),
    endedAtMs: integerColumn('ended_at_ms'),
    bytes: integerColumn('bytes'),
    truncated: integerColumn('truncated'),
  },
});

export const recordingPartEntity = new EntitySchema<PartRow>({
  name: 'recording_parts',
  columns: {
    world: primary(textColumn('world')),
    start: primary(integerColumn('start')),
    steps: textColumn('steps'),
  },
});

/** For a file that is copied to PostgreSQL. Its server would have done this at its next start. */
export function endRecordingsWithoutWorlds(transaction: Transaction): Promise<void> {
  return transaction.execute(
    'UPDATE recordings SET ended_at_ms = $1 WHERE ended_at_ms = 0 AND world NOT IN (SELECT id FROM worlds)',
    [Date.now()],
  );
}

@Injectable()
export class RecordingStore {
  constructor(private readonly database: Database) {}

  /** If so, a process keeps in memory only the recordings of the worlds that it has. */
  get isShared(): boolean {
    return this.database.isShared;
  }

  find(world: string): Promise<RecordingRow | null> {
    return this.database.read(recordingEntity).findOneBy({ world });
  }

  /** Drops the recordings that ended by `endedByMs`, and the oldest of the rest beyond `most`. */
  async prune(endedByMs: number, most: number): Promise<void> {
    const ended = await this.database
      .read(recordingEntity)
      .find({ where: { endedAtMs: MoreThan(0) }, order: { endedAtMs: 'DESC' } });
    const stale = ended.filter(({ endedAtMs }, index) => index >= most || endedAtMs <= endedByMs);
    if (stale.length === 0) return;
    await this.database.write(async (transaction) => {
      // By its end too, since a namesake may have taken its place.
      for (const { world, endedAtMs } of stale)
        await transaction.execute(
          `WITH gone AS (DELETE FROM recordings WHERE world = $1 AND ended_at_ms = $2 RETURNING world)
           DELETE FROM recording_parts WHERE world IN (SELECT world FROM gone)`,
          [world, endedAtMs],
        );
    });
  }

  list(): Promise<RecordingRow[]> {
    return this.database.read(recordingEntity).find({ order: { endedAtMs: 'ASC' } });
  }

  async readSteps(world: string, beforeByte: number): Promise<string> {
    const parts = await this.database
      .read(recordingPartEntity)
      .find({ where: { world, start: LessThan(beforeByte) }, order: { start: 'ASC' } });
    return parts.map(({ steps }) => steps).join();
  }

  /** What is `dropped` goes first, so a world's id can be dropped and written at once. */
  write(dropped: readonly Fenced[], written: readonly RecordingWrite[]): Promise<void> {
    return this.database.write(async (transaction) => {
      const passed = await passFences(transaction, written);
      for (const { world } of await passFences(transaction, dropped)) {
        await transaction.delete(recordingPartEntity, { world });
        await transaction.delete(recordingEntity, { world });
      }
      await transaction.upsert(
        recordingEntity,
        passed.map(({ row }) => row),
      );
      await transaction.upsert(
        recordingPartEntity,
        passed.flatMap(({ parts }) => parts),
      );
    });
  }
}
