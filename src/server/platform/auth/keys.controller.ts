import { Controller } from '@nestjs/common';
import { keyRoutes as routes, type IssuedKey, type Key } from '../../../protocol/keys.js';
import type { Page } from '../../../protocol/queries.js';
import type { ReplyOf, Role } from '../../../protocol/route.js';
import type { Call } from '../http/call.js';
import { Incoming, Serves } from '../http/decorators.js';
import { paginate } from '../paging.js';
import { Access } from './access.js';
import { KeyStore } from './key-store.js';

@Controller()
export class KeysController {
  constructor(
    private readonly keys: KeyStore,
    private readonly access: Access,
  ) {}

  @Serves(routes.getCaller)
  identify(@Incoming() { caller }: Call<typeof routes.getCaller>): ReplyOf<typeof routes.getCaller> {
    // The route does not admit players.
    return { name: caller.name, role: caller.role as Role, isOpen: this.access.isOpen };
  }

  @Serves(routes.createKey)
  create(@Incoming() { body, idempotency }: Call<typeof routes.createKey>): Promise<IssuedKey> {
    return this.keys.issue(body.name, body.role, idempotency);
  }

  @Serves(routes.listKeys)
  list(@Incoming() { query }: Call<typeof routes.listKeys>): Page<Key> {
    return paginate(this.keys.list(), (key) => key.id, query);
  }

  @Serves(routes.deleteKey)
  delete(@Incoming() { params, idempotency }: Call<typeof routes.deleteKey>): Promise<void> {
    return this.keys.revoke(params.id, idempotency);
  }
}
