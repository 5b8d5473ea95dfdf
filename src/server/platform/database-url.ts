export function isPostgresUrl(db: string): boolean {
  return /^postgres(ql)?:\/\//i.test(db);
}

/** Undefined if it is malformed. The driver also takes one with a user and no host. */
export function parsePostgresUrl(db: string): URL | undefined {
  const text = [db, db.replace('@/', '@localhost/')].find((each) => URL.canParse(each));
  const url = text === undefined ? undefined : new URL(text);
  // A password with a slash or a hash in it has been taken for a port and a path.
  return url && !`${url.pathname}${url.hash}`.includes('@') ? url : undefined;
}

/** A database as messages name it. Of a URL it shows only the parts that cannot hold a password. */
export function labelOf(db: string): string {
  if (!isPostgresUrl(db)) return db;
  const url = parsePostgresUrl(db);
  return url ? `postgres://${url.host}${url.pathname}` : 'the PostgreSQL URL';
}
