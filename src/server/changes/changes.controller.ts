import { Controller } from '@nestjs/common';
import { changeRoutes as routes, type Change } from '../../protocol/changes.js';
import type { Page } from '../../protocol/queries.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { ChangeStore } from './change-store.js';

@Controller()
export class ChangesController {
  constructor(private readonly changes: ChangeStore) {}

  @Serves(routes.listChanges)
  list(@Incoming() { query }: Call<typeof routes.listChanges>): Promise<Page<Change>> {
    return this.changes.list(query);
  }

  @Serves(routes.getChange)
  get(@Incoming() { params }: Call<typeof routes.getChange>): Promise<Change> {
    return this.changes.get(params.id);
  }
}
