import { Injectable, type OnModuleInit } from '@nestjs/common';
import { NameMap } from '../../engine/kernel/name-map.js';
import { didYouMean, foldName } from '../../engine/kernel/names.js';
import { idSchema } from '../../engine/kernel/schemas.js';
import { pauseSecondsSchema, type Pauser } from '../../protocol/features.js';
import { ControlLog, type ControlWrite } from '../events/control-log.js';
import { Config } from '../platform/config.js';
import { Database, type Store } from '../platform/database/database.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import type { Topic } from '../platform/database/notices.js';
import { refusal } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { checkIfMatch } from '../platform/http/etag.js';
import { flagOf } from '../platform/limits.js';
import { parseInput } from '../platform/parse-input.js';
import { FeatureCatalog } from './feature-catalog.js';
import { Pause } from './pause.js';
import { pauserEntity } from './pauser-entity.js';
import { TargetStore } from './target-store.js';

/** Every feature's pausers. One set over HTTP is stored until a deactivation starts to use it up. */
@Injectable()
export class Pausers implements OnModuleInit {
  readonly changed = new Emitter<string>();
  readonly #pauses = new NameMap<Pause>();
  readonly #wasPut: Topic<Pauser & { feature: string }>;
  readonly #wasDeleted: Topic<{ feature: string; tag: string }>;

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
  ) {
    this.#wasPut = database.notices.topic('pauser put', ({ feature, tag, timeoutSeconds }) => {
      this.of(feature).put(tag, timeoutSeconds);
      if (this.of(feature).isCounting) this.#unstore(feature);
    });
    this.#wasDeleted = database.notices.topic('pauser deleted', ({ feature, tag }) =>
      this.of(feature).remove(tag),
    );
    database.leadership.lost.listen(() => this.#pauses.values().forEach((pause) => pause.abandon()));
  }

  async onModuleInit(): Promise<void> {
    for (const { feature, tag, timeoutMs } of await this.database.read(pauserEntity).find())
      this.of(feature).put(tag, timeoutMs / 1000);
  }

  of(feature: string): Pause {
    let pause = this.#pauses.get(feature);
    if (!pause) this.#pauses.set(feature, (pause = new Pause(() => this.changed.emit(feature))));
    return pause;
  }

  /** Only the leader counts, or waits. */
  async waitOut(feature: string): Promise<void> {
    if (this.database.leadership.isLeading) await this.of(feature).waitOut();
  }

  startCounting(feature: string): void {
    if (!this.database.leadership.isLeading) return;
    const pause = this.of(feature);
    if (!pause.isCounting && pause.pausers.length > 0) this.#unstore(feature);
    pause.startCounting();
  }

  /** For a project's code, which sets its pausers again after a restart. Returns the function that lets go. */
  pauseInProcess(feature: string, tag: string, timeoutSeconds: number | undefined): () => void {
    this.#requireRoom(feature, parseInput(idSchema, tag));
    return this.of(feature).put(tag, parseInput(pauseSecondsSchema, timeoutSeconds));
  }

  put(nameOrUrl: string, { tag, timeoutSeconds }: Pauser, write: Write): Promise<Pauser> {
    return this.#write(nameOrUrl, write, (feature) => {
      this.#requireRoom(feature, tag);
      const row = { feature: foldName(feature), tag, timeoutMs: Math.round(timeoutSeconds * 1000) };
      return {
        answer: { tag, timeoutSeconds },
        store: (transaction) => transaction.upsert(pauserEntity, [row]),
        ...this.#wasPut({ feature, tag, timeoutSeconds }),
      };
    });
  }

  delete(nameOrUrl: string, tag: string, write: Write): Promise<void> {
    return this.#write(nameOrUrl, write, (feature) => {
      const pause = this.of(feature);
      if (!pause.has(tag)) {
        const hint =
          didYouMean(
            tag,
            pause.pausers.map((pauser) => pauser.tag),
          ) || ' Its time may have run out.';
        throw refusal('not_found', `${feature} has no pauser "${tag}".${hint}`);
      }
      return {
        answer: undefined,
        store: (transaction) => transaction.delete(pauserEntity, { feature: foldName(feature), tag }),
        ...this.#wasDeleted({ feature, tag }),
      };
    });
  }

  async #write<Answer>(
    nameOrUrl: string,
    write: Write,
    check: (feature: string) => ControlWrite<Answer>,
  ): Promise<Answer> {
    const { answer } = await this.controlLog.write(write.idempotency, () => {
      const { name } = this.catalog.require(nameOrUrl);
      checkIfMatch(write.ifMatch, this.targets.revisionOf(name), name);
      return check(name);
    });
    await this.controlLog.flush();
    return answer;
  }

  #requireRoom(feature: string, tag: string): void {
    const [pause, limit] = [this.of(feature), this.config.limits.maxPausers];
    if (pause.has(tag) || pause.pausers.length < limit) return;
    throw refusal(
      'too_large',
      `${feature} already has ${limit} pausers (${flagOf('maxPausers')}). Delete one first.`,
    );
  }

  /** As a rider, so that it is tried again if the disk is full. */
  #unstore(feature: string): void {
    const store: Store = (transaction) => transaction.delete(pauserEntity, { feature: foldName(feature) });
    this.controlLog.carry(() => (this.database.leadership.isLeading ? { store } : undefined));
  }
}
