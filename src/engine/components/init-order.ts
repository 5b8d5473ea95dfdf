import type * as z from 'zod';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { errorOf, quote, warningOf } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { didYouMean, foldName } from '../kernel/names.js';
import { recordSchema, type Collection } from '../kernel/records.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import type { WorldContent } from '../kernel/world-content.js';
import { checkTagName, declareTag } from '../tags/tag-name.js';
import { useTag } from '../tags/use-tags.js';

export const INIT_STATES = 'initStates';
export const DEFAULT_INIT_STATES = [
  'InitState.Spawned',
  'InitState.DataAvailable',
  'InitState.DataInitialized',
  'InitState.GameplayReady',
] as const;

export function orderFrom(listed: readonly unknown[]): readonly string[] {
  return listed.length > 0 ? (listed as string[]) : DEFAULT_INIT_STATES;
}

export const initStatesSection: DefinitionSection<string> = {
  name: INIT_STATES,
  description: 'The init states in order, in place of the four default ones. It declares them as tags.',
  shape: 'list',
  schema: nameSchema,
  nameOf: (state) => state,
  declares: (name) => declareTag({ name, comment: '' }),
  check(state, { owner, listBase }) {
    const malformed = checkTagName(state);
    if (malformed)
      return [{ ...errorOf(malformed.code, `${quote(state)} is not a well-formed tag.`), path: [] }];
    const count = orderFrom(listBase(INIT_STATES)).filter(
      (each) => foldName(each) === foldName(state),
    ).length;
    if (owner === null)
      return count > 1
        ? [{ ...errorOf('duplicate_name', `${quote(state)} is listed twice.`), path: [] }]
        : [];
    const message = `Only base content sets the order, so this just declares the tag ${quote(state)}. POST /init-states adds it to a world.`;
    return count === 0 ? [{ ...warningOf('not_an_init_state', message), path: [] }] : [];
  },
};

function baseOrder(content: WorldContent): readonly string[] {
  const listed = content.catalog.setOf(null)?.sections.get(INIT_STATES) ?? [];
  return orderFrom(listed.map(({ definition }) => definition));
}

/** A state that one world added. Its id is the state, and it follows `after`, or comes first. */
const insertionSchema = recordSchema.extend({ after: nameSchema.nullable() });

export interface Placement {
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

/** The order of init states in one world. */
export class InitOrder {
  readonly #insertions: Collection<z.output<typeof insertionSchema>>;
  #states: readonly string[] = [];
  #ranks = new Map<string, number>();

  constructor(private readonly kernel: Kernel) {
    this.#insertions = kernel.records.claim(INIT_STATES, insertionSchema);
    this.#setStates(kernel.content.derive(baseOrder, ''));
    for (const { id, after } of this.#insertions.values()) if (this.rankOf(id) < 0) this.#insert(id, after);
  }

  get states(): readonly string[] {
    return this.#states;
  }

  /** -1 for no state, and for one that is not in the order. */
  rankOf(state: string | null): number {
    return state === null ? -1 : (this.#ranks.get(state) ?? this.#ranks.get(foldName(state)) ?? -1);
  }

  hasReached(state: string | null, goal: string): boolean {
    const rank = this.rankOf(goal);
    return rank >= 0 && this.rankOf(state) >= rank;
  }

  require(state: string): Result<string> {
    const declared = this.#states[this.rankOf(this.kernel.content.redirect(state))];
    if (declared !== undefined) return succeed(declared);
    const hint = didYouMean(state, this.#states) || ` They are ${this.#states.join(', ')}.`;
    return refuse('unknown_reference', `${quote(state)} is not an init state of this world.${hint}`);
  }

  /** With no placement it goes last. */
  add(tag: string, { before, after }: Placement): Result<void> {
    const state = useTag(this.kernel, tag);
    if (!state.ok) return state;
    if (this.rankOf(state.value) >= 0)
      return refuse('already_exists', `${quote(state.value)} is already an init state of this world.`);
    const [successor, predecessor] = [before, after].map((each) =>
      each === undefined ? undefined : this.require(each),
    );
    if (successor && !successor.ok) return successor;
    if (predecessor && !predecessor.ok) return predecessor;
    const latest = successor ? this.rankOf(successor.value) - 1 : this.#states.length - 1;
    const rank = predecessor ? this.rankOf(predecessor.value) : latest;
    if (rank > latest) {
      const message = `No state can come both after ${after} and before ${before}.`;
      return refuse('invalid_request', message, { errors: [{ path: 'before', message }] });
    }
    const insertion = this.#insertions.add({
      id: state.value,
      serial: this.kernel.nextSerial(),
      after: this.#states[rank] ?? null,
    });
    return succeed(this.#insert(insertion.id, insertion.after));
  }

  #insert(state: string, after: string | null): void {
    this.#setStates(this.#states.toSpliced(this.rankOf(after) + 1, 0, state));
  }

  #setStates(states: readonly string[]): void {
    this.#states = states;
    this.#ranks = new Map(
      states.flatMap((state, rank) => [
        [state, rank],
        [foldName(state), rank],
      ]),
    );
  }
}
