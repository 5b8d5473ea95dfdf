import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { describeThrown } from '../../../engine/kernel/result.js';
import { Config } from '../config.js';
import { Database } from '../database/database.js';
import { refusal } from '../errors.js';

/** Each takes as much disk as the database until its download ends. */
const MOST_AT_ONCE = 2;

export interface Backup {
  readonly stream: Readable;
  readonly bytes: number;
}

/** Copies of the database to download. Each is made beside its file, if it has one, and has no name once it is open. */
@Injectable()
export class Backups implements OnModuleInit {
  readonly #scratch: string;
  #lastCopy: Promise<unknown> = Promise.resolve();
  #inProgress = 0;

  constructor(
    { db }: Config,
    private readonly database: Database,
  ) {
    this.#scratch = database.isShared
      ? join(tmpdir(), `gameplane-${randomUUID()}`)
      : `${realpathSync(db)}-copying`;
  }

  /** A crash may have left half a copy. */
  onModuleInit(): Promise<void> {
    return rm(this.#scratch, { force: true });
  }

  /** The copy is gone once its stream has ended or been destroyed. */
  async take(): Promise<Backup> {
    if (this.#inProgress >= MOST_AT_ONCE)
      throw refusal('rate_limited', `${MOST_AT_ONCE} backups are in progress. Try again when one has ended.`);
    this.#inProgress += 1;
    const copy = this.#lastCopy.then(() => this.#copy());
    this.#lastCopy = copy.catch(() => undefined);
    try {
      const backup = await copy;
      backup.stream.once('close', () => (this.#inProgress -= 1));
      return backup;
    } catch (error) {
      this.#inProgress -= 1;
      throw refusal(
        'storage_unavailable',
        `The database could not be copied (${describeThrown(error)}). A backup needs as much free space as the database takes, in ${dirname(this.#scratch)}.`,
      );
    }
  }

  async #copy(): Promise<Backup> {
    try {
      await this.database.copyTo(this.#scratch);
      const file = await open(this.#scratch);
      return { bytes: (await file.stat()).size, stream: file.createReadStream() };
    } finally {
      await rm(this.#scratch, { force: true });
    }
  }
}
