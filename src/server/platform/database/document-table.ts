import { EntitySchema, In } from 'typeorm';
import { primary, textColumn } from './columns.js';
import type { Database, Store } from './database.js';

const IDS_PER_STATEMENT = 1000;

export type DocumentEntity = EntitySchema<{ id: string; document: string }>;

export function documentEntity(name: string): DocumentEntity {
  return new EntitySchema({
    name,
    columns: { id: primary(textColumn('id')), document: textColumn('document') },
  });
}

/** A table of JSON documents, all of which are also kept in memory. Memory shows only what is committed. */
export class DocumentTable<Document> {
  readonly #documents = new Map<string, Document>();

  constructor(private readonly entity: DocumentEntity) {}

  get size(): number {
    return this.#documents.size;
  }

  async load(database: Database): Promise<void> {
    for (const { id, document } of await database.read(this.entity).find())
      this.#documents.set(id, JSON.parse(document) as Document);
  }

  get(id: string): Document | undefined {
    return this.#documents.get(id);
  }

  all(): Document[] {
    return [...this.#documents.values()];
  }

  /** Undefined deletes. `apply` is for after the commit. */
  edit(entries: Iterable<readonly [string, Document | undefined]>): { store?: Store; apply(): void } {
    const edits = [...new Map(entries)];
    const rows = edits.flatMap(([id, each]) => (each ? { id, document: JSON.stringify(each) } : []));
    const deleted = edits.flatMap(([id, each]) => (each ? [] : id));
    const store: Store = async (transaction) => {
      await transaction.upsert(this.entity, rows);
      for (let start = 0; start < deleted.length; start += IDS_PER_STATEMENT)
        await transaction.delete(this.entity, { id: In(deleted.slice(start, start + IDS_PER_STATEMENT)) });
    };
    return {
      ...(edits.length > 0 && { store }),
      apply: () => {
        for (const [id, document] of edits) {
          if (document) this.#documents.set(id, document);
          else this.#documents.delete(id);
        }
      },
    };
  }
}
