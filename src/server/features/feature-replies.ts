import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { anyOf } from '../../engine/kernel/emitter.js';
import { ControlLog } from '../events/control-log.js';
import { etagOf } from '../platform/http/etag.js';
import { asJson } from '../platform/http/json-reply.js';
import { ActionLists } from './action-lists.js';
import { FeatureCatalog } from './feature-catalog.js';
import { FeatureRunner } from './feature-runner.js';
import { FeatureViews, type FeatureVersion } from './feature-views.js';
import { Pausers } from './pausers.js';

/** One feature as a reply, with its ETag. */
@Injectable()
export class FeatureReplies {
  /** Reads far outnumber changes, so each reply is kept until anything about any feature moves. */
  readonly #kept = new Map<object, { readonly etag: string; readonly body: string }>();

  constructor(
    private readonly catalog: FeatureCatalog,
    private readonly views: FeatureViews,
    private readonly actions: ActionLists,
    runner: FeatureRunner,
    pausers: Pausers,
    controlLog: ControlLog,
  ) {
    anyOf(runner.progressed, pausers.changed, views.worldErrorsChanged, controlLog.history.appended).listen(
      () => this.#kept.clear(),
    );
  }

  /** As it is now. */
  current(reply: FastifyReply, nameOrUrl: string): string {
    const plugin = this.catalog.require(nameOrUrl);
    let kept = this.#kept.get(plugin);
    if (!kept) {
      const version = this.views.get(plugin.name);
      kept = { etag: etagOf(version.revision), body: this.#jsonOf(version) };
      this.#kept.set(plugin, kept);
    }
    return asJson(reply.header('etag', kept.etag), kept.body);
  }

  /** As it was when a request for it ended. */
  of(reply: FastifyReply, version: FeatureVersion): string {
    return asJson(reply.header('etag', etagOf(version.revision)), this.#jsonOf(version));
  }

  #jsonOf({ feature }: FeatureVersion): string {
    const rest = JSON.stringify({ ...feature, actions: undefined });
    return `${rest.slice(0, -1)},"actions":${this.actions.jsonOf(feature.actions)}}`;
  }
}
