import { randomBytes } from 'node:crypto';
import { compareNames, didYouMean } from '../../../engine/kernel/names.js';
import { refusal } from '../errors.js';
import { flagOf, type LimitName, type Limits } from '../limits.js';
import { DocumentTable, type DocumentEntity } from './document-table.js';

interface Dated {
  readonly id: string;
  /** Null for as long as it has something left to do. */
  readonly endedAtMs: number | null;
}

/** Documents that users create by id. At the limit, the one that ended longest ago makes room. */
export class BoundedDocuments<Document extends Dated> extends DocumentTable<Document> {
  constructor(
    entity: DocumentEntity,
    private readonly noun: string,
    private readonly limit: LimitName,
    private readonly limits: Limits,
  ) {
    super(entity);
  }

  require(id: string): Document {
    const document = this.get(id);
    if (document) return document;
    const hint =
      didYouMean(
        id,
        this.all().map((each) => each.id),
      ) || ` GET /v1/${this.noun}s lists them.`;
    throw refusal('not_found', `There is no ${this.noun} "${id}".${hint}`);
  }

  sorted(): Document[] {
    return this.all().sort((a, b) => compareNames(a.id, b.id));
  }

  unended(): Document[] {
    return this.all().filter(({ endedAtMs }) => endedAtMs === null);
  }

  /** Ids that are made here sort by time. */
  claimId(wanted: string | undefined): string {
    if (wanted === undefined)
      return `${this.noun}-${Date.now().toString(36)}${randomBytes(3).toString('hex')}`;
    if (!this.get(wanted)) return wanted;
    throw refusal('already_exists', `There is already a ${this.noun} "${wanted}". Choose another id.`);
  }

  makeRoom(): ReturnType<DocumentTable<Document>['edit']> {
    const excess = Math.max(0, this.size + 1 - this.limits[this.limit]);
    const ended = this.all().filter(({ endedAtMs }) => endedAtMs !== null);
    if (ended.length < excess) {
      const limit = `${this.limits[this.limit]} (${flagOf(this.limit)})`;
      throw refusal(
        'too_large',
        `The ${this.noun}s that have not ended are at the limit of ${limit}. End one first.`,
      );
    }
    const oldest = ended.sort((a, b) => Number(a.endedAtMs) - Number(b.endedAtMs)).slice(0, excess);
    return this.edit(oldest.map(({ id }) => [id, undefined]));
  }
}
