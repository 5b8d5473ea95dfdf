import { Injectable } from '@nestjs/common';
import { EntitySchema, LessThan } from 'typeorm';
import { integerColumn, primary, textColumn } from '../../platform/database/columns.js';
import { Database } from '../../platform/database/database.js';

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

@Injectable()
export class RecordingStore {
  constructor(private readonly database: Database) {}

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
  write(dropped: readonly string[], rows: readonly RecordingRow[], parts: readonly PartRow[]): Promise<void> {
    return this.database.write(async (transaction) => {
      for (const world of dropped) {
        await transaction.delete(recordingPartEntity, { world });
        await transaction.delete(recordingEntity, { world });
      }
      await transaction.upsert(recordingEntity, rows);
      await transaction.upsert(recordingPartEntity, parts);
    });
  }
}
