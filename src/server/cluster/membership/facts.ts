import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { ControlEdit } from '../../events/control-log.js';
import { Database } from '../../platform/database/database.js';
import { documentEntity, DocumentTable } from '../../platform/database/document-table.js';

export const factEntity = documentEntity('cluster_facts');

interface FactsByName {
  /** Signs what one process forwards to another. */
  readonly secret: { readonly value: string };
  /** `by` is the process whose start or rescan set it. */
  readonly project: { readonly hash: string; readonly by: string };
  readonly leader: { readonly process: string; readonly term: number };
  /** Present once the machines have first come to rest, after a start of the whole cluster. */
  readonly risen: { readonly at: string };
}

type Name = keyof FactsByName;

/** What is true of the cluster as a whole. Each fact is a row of its own, so that edits never collide. */
@Injectable()
export class Facts implements OnModuleInit {
  readonly #table = new DocumentTable<FactsByName[Name]>(factEntity);

  constructor(private readonly database: Database) {}

  onModuleInit(): Promise<void> {
    return this.#table.load(this.database);
  }

  get<Fact extends Name>(name: Fact): FactsByName[Fact] | undefined {
    return this.#table.get(name) as FactsByName[Fact] | undefined;
  }

  set<Fact extends Name>(name: Fact, value: FactsByName[Fact] | undefined): ControlEdit {
    return this.#table.edit([[name, value]]);
  }

  watch<Fact extends Name>(name: Fact, listener: (value: FactsByName[Fact] | undefined) => void): void {
    this.#table.changed.listen(
      (changes) => changes.some(({ id }) => id === name) && listener(this.get(name)),
    );
  }
}
