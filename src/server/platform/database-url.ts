export function isPostgresUrl(db: string): boolean {
  return /^postgres(ql)?:\/\//i.test(db);
}

/** A database as messages name it: a URL loses its password, and its query, which may hold one. */
export function labelOf(db: string): string {
  if (!isPostgresUrl(db)) return db;
  const [address = ''] = db.replace(/^(\w+:\/\/[^:/@]*):.*@/s, '$1@').split('?');
  return address;
}
