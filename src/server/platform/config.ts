import type { LevelWithSilent } from 'pino';
import type { Limits } from './limits.js';

/** A class, not an interface, so that Nest can inject it by type. */
export abstract class Config {
  abstract readonly project: string;
  abstract readonly db: string;
  abstract readonly host: string;
  abstract readonly port: number;
  abstract readonly watch: boolean;
  abstract readonly adminKey: string | undefined;
  abstract readonly corsOrigins: readonly string[];
  abstract readonly logLevel: LevelWithSilent;
  abstract readonly limits: Limits;
}
