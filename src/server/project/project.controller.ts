import { Controller } from '@nestjs/common';
import { ContentLibrary } from '../../content/library.js';
import { didYouMean } from '../../engine/kernel/names.js';
import { isShown } from '../../engine/players/usable-definitions.js';
import { projectRoutes as routes, type Rescan } from '../../protocol/project.js';
import type { ReplyOf } from '../../protocol/route.js';
import { refusal } from '../platform/errors.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { paginate } from '../platform/paging.js';
import { answerProgress } from '../platform/settling.js';
import { Rescanner } from './rescanner.js';

@Controller()
export class ProjectController {
  constructor(
    private readonly library: ContentLibrary,
    private readonly rescanner: Rescanner,
  ) {}

  @Serves(routes.rescanProject)
  async rescan(
    @Incoming() { idempotency, query, reply }: Call<typeof routes.rescanProject>,
  ): Promise<Rescan> {
    return answerProgress(reply, await this.rescanner.request(idempotency, query.wait));
  }

  @Serves(routes.listTags)
  listTags(@Incoming() { query }: Call<typeof routes.listTags>): ReplyOf<typeof routes.listTags> {
    const { items, redirects } = this.library.tags();
    return { ...paginate(items, (tag) => tag.name, query), redirects };
  }

  @Serves(routes.listDefinitions)
  async listDefinitions(
    @Incoming() { params, query, caller }: Call<typeof routes.listDefinitions>,
  ): Promise<ReplyOf<typeof routes.listDefinitions>> {
    const usable = await caller.player?.usableFeatures();
    const definitions = this.library
      .definitions(params.section)
      ?.filter((definition) => !usable || isShown(params.section, definition, usable));
    if (definitions) return paginate(definitions, (definition) => definition.name, query);
    const { sections } = this.library;
    const hint = didYouMean(params.section, sections) || ` The sections are ${sections.join(', ')}.`;
    throw refusal('not_found', `There is no section "${params.section}".${hint}`);
  }
}
