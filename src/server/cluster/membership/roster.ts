import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Emitter } from '../../../engine/kernel/emitter.js';
import type { ClusterProcess } from '../../../protocol/cluster.js';
import { together, type ControlEdit } from '../../events/control-log.js';
import { Database } from '../../platform/database/database.js';
import { documentEntity, DocumentTable } from '../../platform/database/document-table.js';
import { Lease } from './lease.js';

export const processEntity = documentEntity('processes');

export interface Member extends Readonly<Omit<ClusterProcess, 'worlds' | 'status'>> {
  readonly status: Exclude<ClusterProcess['status'], 'Lost'>;
}

/** The processes that have joined. One is listed for exactly as long as its lease is stored. */
@Injectable()
export class Roster extends DocumentTable<Member> implements OnModuleInit {
  /** By id. */
  readonly left = new Emitter<string>();

  constructor(
    private readonly database: Database,
    private readonly lease: Lease,
  ) {
    super(processEntity);
    this.changed.listen((changes) => changes.forEach(({ id, after }) => after ?? this.left.emit(id)));
  }

  /** Undefined before it has joined, and once it has been taken for dead. */
  get self(): Member | undefined {
    return this.get(this.lease.id);
  }

  onModuleInit(): Promise<void> {
    return this.load(this.database);
  }

  /** Whether it may keep the worlds that it has. */
  mayOwn(id: string): boolean {
    return (this.get(id)?.status ?? 'Aside') !== 'Aside';
  }

  /** Those that may be given more. */
  takers(): string[] {
    return this.all()
      .filter(({ id, status }) => status === 'Serving' && (this.lease.verdictOn(id) ?? 'alive') === 'alive')
      .map(({ id }) => id);
  }

  remove(ids: readonly string[]): ControlEdit {
    return ids.length === 0
      ? {}
      : together(this.edit(ids.map((id) => [id, undefined])), this.lease.revoke(ids));
  }
}
