// Preloaded into a server, this makes it acknowledge writes before their commit: from the first write with an
// idempotency key on, transactions pile up in one that is never committed.
import sqlite3 from 'sqlite3';

const { prototype } = sqlite3.Database;
let isBehind = false;

prototype.exec = new Proxy(Reflect.get(prototype, 'exec'), {
  apply(original, database, [script, ...rest]) {
    const begun = isBehind ? script.replace(/^BEGIN;/, '') : script;
    isBehind ||= script.includes('INSERT INTO "receipts"');
    return original.call(database, isBehind ? begun.replace(/COMMIT;$/, '') : begun, ...rest);
  },
});
