import type { Log } from './log.js';

// The importer puts this in the URL of each of a project's modules, so it shows in their stack frames.
const PROJECT_FRAME = '?gameplane-load=';

/** A promise or a timer that a project's code left behind must not take the control plane down. */
export function surviveProjectErrors(log: Log): void {
  process.on('unhandledRejection', (error) =>
    log.pino.error({ err: error }, 'a promise was rejected and nobody handled it'),
  );
  process.on('uncaughtException', (error: unknown) => {
    // The server itself throws nothing but errors.
    if (!(error instanceof Error) || error.stack?.includes(PROJECT_FRAME)) {
      log.pino.error({ err: error }, "a project's code threw outside any hook");
      return;
    }
    console.error(error);
    process.exit(1);
  });
}
