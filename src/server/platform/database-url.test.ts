import { expect, it } from 'vitest';
import { labelOf } from './database-url.js';

it.each([
  ['postgres://app:hunter2@db:5432/game', 'postgres://db:5432/game'],
  ['postgresql://app@srv:hunter2@db/game', 'postgres://db/game'],
  ['postgres://db/game?user=app&password=a@hunter2', 'postgres://db/game'],
  ['postgres://app:hunter2@/game?host=/run/postgresql', 'postgres://localhost/game'],
  ['postgres://app:12/hunter2@db/game', 'the PostgreSQL URL'],
  ['postgres://app:hunter2@db:port/game', 'the PostgreSQL URL'],
  ['/data/game@2.db', '/data/game@2.db'],
])('names %s without its password', (db, label) => {
  expect(labelOf(db)).toBe(label);
});
