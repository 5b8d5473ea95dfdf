import { Injectable, type OnModuleInit } from '@nestjs/common';
import { foldName } from '../../engine/kernel/names.js';
import type { KillSwitch } from '../../protocol/features.js';
import type { ControlEdit } from '../events/control-log.js';
import { Database } from '../platform/database/database.js';
import { documentEntity, DocumentTable } from '../platform/database/document-table.js';

export const killSwitchEntity = documentEntity('kill_switches');

/** Kept apart from the policy, so that replacing it lifts none. A switch outlives its plugin. */
@Injectable()
export class KillSwitchStore implements OnModuleInit {
  readonly #table = new DocumentTable<KillSwitch>(killSwitchEntity);
  readonly changed = this.#table.changed;

  constructor(private readonly database: Database) {}

  onModuleInit(): Promise<void> {
    return this.#table.load(this.database);
  }

  of(feature: string): KillSwitch | undefined {
    return this.#table.get(foldName(feature));
  }

  set(feature: string, killSwitch: KillSwitch | undefined): ControlEdit {
    return this.#table.edit([[foldName(feature), killSwitch]]);
  }
}
