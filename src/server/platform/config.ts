import type { LevelWithSilent } from 'pino';
import type { Limits } from './limits.js';

/** A class, not an interface, so that Nest can inject it by type. */
export abstract class Config {
  abstract readonly project: string;
  /** The path of a SQLite file, or a PostgreSQL URL. */
  abstract readonly db: string;
  abstract readonly bundleFolder: string | undefined;
  /** Where other processes reach this one. */
  abstract readonly advertise: string | undefined;
  abstract readonly leaseSeconds: number;
  abstract readonly host: string;
  abstract readonly port: number;
  abstract readonly watch: boolean;
  abstract readonly adminKey: string | undefined;
  abstract readonly corsOrigins: readonly string[];
  abstract readonly logLevel: LevelWithSilent;
  abstract readonly limits: Limits;
}
