// Preloaded into a server, this makes it acknowledge writes before their commit: from the first write with an
// idempotency key on, transactions pile up in one that is never committed.
import sqlite3 from 'sqlite3';

const { prototype } = sqlite3.Database;
let isBehind = false;

for (const method of ['all', 'run']) {
  prototype[method] = new Proxy(prototype[method], {
    apply(original, database, [statement, ...rest]) {
      isBehind ||= statement.startsWith('INSERT INTO "receipts"');
      const isSkipped = isBehind && ['BEGIN', 'COMMIT'].includes(statement);
      return original.call(database, isSkipped ? 'SELECT 1' : statement, ...rest);
    },
  });
}
