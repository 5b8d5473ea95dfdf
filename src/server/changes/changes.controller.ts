import { Controller } from '@nestjs/common';
import { changeRoutes as routes, type Change, type ChangeOutcome } from '../../protocol/changes.js';
import type { Page } from '../../protocol/queries.js';
import type { Plan } from '../../protocol/targets.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { ChangeRequests } from './change-requests.js';
import { ChangeStore } from './change-store.js';

@Controller()
export class ChangesController {
  constructor(
    private readonly changes: ChangeStore,
    private readonly requests: ChangeRequests,
  ) {}

  @Serves(routes.createChange)
  create(@Incoming() call: Call<typeof routes.createChange>): Promise<ChangeOutcome | Plan> {
    if (call.query.dryRun) call.reply.status(200);
    return this.requests.create(call);
  }

  @Serves(routes.revertChange)
  revert(@Incoming() call: Call<typeof routes.revertChange>): Promise<ChangeOutcome | Plan> {
    if (call.query.dryRun) call.reply.status(200);
    return this.requests.revert(call);
  }

  @Serves(routes.listChanges)
  list(@Incoming() { query }: Call<typeof routes.listChanges>): Promise<Page<Change>> {
    return this.changes.list(query);
  }

  @Serves(routes.getChange)
  get(@Incoming() { params }: Call<typeof routes.getChange>): Promise<Change> {
    return this.changes.get(params.id);
  }
}
