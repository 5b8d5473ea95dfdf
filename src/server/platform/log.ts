import type { LoggerService } from '@nestjs/common';
import { destination, type DestinationStream, pino, type LevelWithSilent, type Logger } from 'pino';
import type { Refusal } from '../../engine/kernel/result.js';
import { RefusalError } from './errors.js';
import { timestamp } from './timestamp.js';

const STANDARD_ERROR = 2;
const MOST_UNWRITTEN_BYTES = 16 * 1024 * 1024;

/** JSON lines on standard error. */
export class Log {
  readonly pino: Logger;
  /** Its lines are written together once in a turn of the event loop, since there may be hundreds. */
  readonly requests: Logger;

  constructor(level: LevelWithSilent) {
    const options = {
      level,
      base: null,
      timestamp: (): string => `,"time":"${timestamp()}"`,
      formatters: { level: (label: string) => ({ level: label }) },
    };
    const output = destination({ dest: STANDARD_ERROR, maxLength: MOST_UNWRITTEN_BYTES });
    // The log may be on the disk that is full. Its lines then wait, and each one that is dropped tries them again.
    output.on('error', () => undefined).on('drop', () => output.write(''));
    this.pino = pino(options, output);
    this.requests = pino(options, gatherer(output));
  }

  /** For work that nobody awaits. */
  watch(work: Promise<unknown>, what: string): void {
    work.catch((error: unknown) => this.pino.error({ err: error }, `${what} failed`));
  }

  /** What to tell a caller about an error. Anything unexpected is a bug: it is logged, not shown. */
  explain(error: unknown): Refusal {
    if (error instanceof RefusalError) return error.refusal;
    this.pino.error({ err: error }, 'unexpected error');
    return {
      code: 'internal_error',
      detail: 'Something went wrong inside the server. Its log has the cause.',
    };
  }

  /** Nest reports every route that it maps, which is debugging detail here. */
  forNest(): LoggerService {
    return {
      log: (message: unknown) => this.pino.debug(message),
      warn: (message: unknown) => this.pino.warn(message),
      error: (message: unknown) => this.pino.error(message),
    };
  }
}

function gatherer(output: DestinationStream): DestinationStream {
  const lines: string[] = [];
  const flush = (): void => output.write(lines.splice(0).join(''));
  return {
    write(line): void {
      if (lines.push(line) === 1) setImmediate(flush);
    },
  };
}
