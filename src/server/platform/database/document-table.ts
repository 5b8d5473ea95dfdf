import { EntitySchema, In } from 'typeorm';
import { Emitter } from '../../../engine/kernel/emitter.js';
import { primary, textColumn } from './columns.js';
import type { Database, Store } from './database.js';
import type { News } from './notices.js';

const IDS_PER_STATEMENT = 1000;

export type DocumentEntity = EntitySchema<{ id: string; document: string }>;

export function documentEntity(name: string): DocumentEntity {
  return new EntitySchema({
    name,
    columns: { id: primary(textColumn('id')), document: textColumn('document') },
  });
}

export interface DocumentChange<Document> {
  readonly id: string;
  readonly before: Document | undefined;
  readonly after: Document | undefined;
}

/** Null is what undefined becomes on its way to another process. */
type Edits<Document> = readonly (readonly [string, Document | null | undefined])[];

/** A table of JSON documents, all of which are also kept in memory. Memory shows only what is committed. */
export class DocumentTable<Document> {
  /** By this process or another. */
  readonly changed = new Emitter<readonly DocumentChange<Document>[]>();
  readonly #documents = new Map<string, Document>();

  constructor(private readonly entity: DocumentEntity) {}

  get size(): number {
    return this.#documents.size;
  }

  async load(database: Database): Promise<void> {
    database.notices.topic<Edits<Document>>(this.entity.options.name, (edits) => this.#learn(edits));
    for (const { id, document } of await database.read(this.entity).find())
      this.#documents.set(id, JSON.parse(document) as Document);
  }

  get(id: string): Document | undefined {
    return this.#documents.get(id);
  }

  ids(): string[] {
    return [...this.#documents.keys()];
  }

  all(): Document[] {
    return [...this.#documents.values()];
  }

  /** Undefined deletes. */
  edit(entries: Iterable<readonly [string, Document | undefined]>): News & { store?: Store } {
    const edits = [...new Map(entries)];
    if (edits.length === 0) return {};
    const rows = edits
      .filter(([, each]) => each)
      .map(([id, each]) => ({ id, document: JSON.stringify(each) }));
    const deleted = edits.filter(([, each]) => !each).map(([id]) => id);
    return {
      store: async (transaction) => {
        await transaction.upsert(this.entity, rows);
        for (let start = 0; start < deleted.length; start += IDS_PER_STATEMENT)
          await transaction.delete(this.entity, { id: In(deleted.slice(start, start + IDS_PER_STATEMENT)) });
      },
      notices: [{ topic: this.entity.options.name, data: edits }],
      apply: () => this.#learn(edits),
    };
  }

  #learn(edits: Edits<Document>): void {
    const changes = edits.map(([id, after]) => ({ id, before: this.get(id), after: after ?? undefined }));
    for (const { id, after } of changes) {
      if (after) this.#documents.set(id, after);
      else this.#documents.delete(id);
    }
    this.changed.emit(changes);
  }
}
