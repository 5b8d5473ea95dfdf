import { json } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import { compareNames } from '../../../engine/kernel/names.js';
import type { Page } from '../../../protocol/queries.js';
import type { worldRoutes } from '../../../protocol/worlds/worlds.js';
import type { Call } from '../../platform/http/call.js';
import { paginate } from '../../platform/paging.js';
import { Worlds } from '../../worlds/worlds.js';
import { Courier } from '../forwarding/courier.js';
import { hasTicket } from '../forwarding/tickets.js';
import { Lease } from '../membership/lease.js';
import { Placements } from './placements.js';

type ListCall = Call<typeof worldRoutes.listWorlds>;
type Part = Page<{ readonly id: string }>;

/** A list does not wait out the lease of a process that has frozen. */
const PATIENCE_MS = 3000;

/** One page of all worlds, from the same page of each owner's. */
@Injectable()
export class WorldLists {
  constructor(
    private readonly worlds: Worlds,
    private readonly lease: Lease,
    private readonly placements: Placements,
    private readonly courier: Courier,
  ) {}

  gather(call: ListCall): Promise<Page<unknown>> | undefined {
    return hasTicket(call.headers) ? undefined : this.#gather(call);
  }

  async #gather(call: ListCall): Promise<Page<unknown>> {
    const sorted = this.placements.all().sort((a, b) => compareNames(a.id, b.id));
    const page = paginate(sorted, ({ id }) => id, call.query);
    const others = new Set(page.items.map(({ owner }) => owner).filter((owner) => owner !== this.lease.id));
    const parts = await Promise.all([
      this.worlds.list(call.query) as Promise<Part>,
      ...Array.from(others, (owner) => this.#ask(owner, call).catch((): Part => ({ items: [] }))),
    ]);
    const views = new Map(parts.flatMap(({ items }) => items.map((view) => [view.id, view])));
    const items = page.items
      .filter(({ id }) => views.has(id) || this.worlds.isElsewhere(id))
      .map(({ id, durable }) => views.get(id) ?? { id, status: 'Loading', durable, error: null });
    return { ...page, items };
  }

  async #ask(owner: string, { reply, caller }: ListCall): Promise<Part> {
    const response = await this.courier.send(owner, reply.request, caller, AbortSignal.timeout(PATIENCE_MS));
    const body = await json(response);
    return response.statusCode === 200 ? (body as Part) : { items: [] };
  }
}
