import * as z from 'zod';
import { headerSchema, type Header } from '../kernel/header.js';
import { recordSchema, type RecordsByKind } from '../kernel/records.js';

export const SNAPSHOT_FORMAT = 'gameplane-world';
export const SNAPSHOT_VERSION = 1;

/** A world's whole state. A durable world is stored as these same records. */
export interface SavedWorld {
  readonly header: Header;
  readonly records: RecordsByKind;
}

export interface WorldSnapshot extends SavedWorld {
  readonly format: typeof SNAPSHOT_FORMAT;
  readonly version: typeof SNAPSHOT_VERSION;
}

/** Each layer checks the rest of its own records. */
export const snapshotSchema = z
  .strictObject({
    format: z.literal(SNAPSHOT_FORMAT, "Expected what a world's /snapshot answered."),
    version: z.literal(
      SNAPSHOT_VERSION,
      `This release reads snapshots of version ${SNAPSHOT_VERSION}. A later one needs a later release.`,
    ),
    header: headerSchema,
    records: z.record(z.string(), z.array(recordSchema.loose())),
  })
  .refine(
    ({ header, records }) =>
      Object.values(records).every((list) => list.every(({ serial }) => serial <= header.lastSerial)),
    { message: 'A record is newer than the header.', path: ['header', 'lastSerial'] },
  );
