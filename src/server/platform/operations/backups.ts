import { realpathSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { describeThrown } from '../../../engine/kernel/result.js';
import { Config } from '../config.js';
import { copySqlite } from '../database/sqlite.js';
import { refusal } from '../errors.js';

/** Each takes as much disk as the database until its download ends. */
const MOST_AT_ONCE = 2;

export interface Backup {
  readonly stream: Readable;
  readonly bytes: number;
}

/** Copies of the database to download. Each is made beside it, and has no name once it is open. */
@Injectable()
export class Backups implements OnModuleInit {
  readonly #scratch: string;
  #lastCopy: Promise<unknown> = Promise.resolve();
  #inProgress = 0;

  constructor(private readonly config: Config) {
    this.#scratch = `${realpathSync(config.db)}-copying`;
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
        `The database could not be copied (${describeThrown(error)}). A backup needs as much free space beside it as it takes itself.`,
      );
    }
  }

  async #copy(): Promise<Backup> {
    try {
      await copySqlite(this.config.db, this.#scratch);
      const file = await open(this.#scratch);
      return { bytes: (await file.stat()).size, stream: file.createReadStream() };
    } finally {
      await rm(this.#scratch, { force: true });
    }
  }
}
