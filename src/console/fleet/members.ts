import type { Item, Reply } from '../../client/index.js';
import type { State } from '../targets/states.js';

type Landing = Reply<'getLanding'>;
type Straggler = Landing['agents'][number];

/** The server's standings, with those that have converged split by where. */
export const MARKS = ['active', 'inactive', 'pending', 'held', 'failed', 'stale'] as const;

export type Mark = (typeof MARKS)[number];

/** An agent, as it stands on one feature. */
export interface Member extends Pick<Item<'listAgents'>, 'id' | 'labels'> {
  readonly mark: Mark;
  readonly state: State | null;
  readonly desired: State | null;
  readonly error: Straggler['error'];
}

/** The stragglers first, in the server's order, which has the worst at the top. */
export function membersOf(
  agents: readonly Item<'listAgents'>[],
  landing: Landing,
  feature: string,
): Member[] {
  const late = new Set(landing.agents.map(({ id }) => id));
  const converged = agents
    .filter(({ id }) => !late.has(id))
    .map(({ id, labels, features }): Member => {
      const state = Object.hasOwn(features, feature) ? (features[feature]?.state ?? null) : null;
      return {
        id,
        labels,
        mark: state === 'Active' ? 'active' : 'inactive',
        state,
        desired: state,
        error: null,
      };
    });
  return [...landing.agents.map(({ status, ...rest }) => ({ ...rest, mark: status as Mark })), ...converged];
}

export function isStraggler({ mark }: Member): boolean {
  return mark !== 'active' && mark !== 'inactive';
}

export function labelOf({ labels }: Member, name: string): string | undefined {
  return Object.hasOwn(labels, name) ? labels[name] : undefined;
}

export function describeLabels({ labels }: Member): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}

/** The marks that occur, each with its count. */
export function tally(members: readonly Member[]): [mark: Mark, amount: number][] {
  const counts = new Map<Mark, number>(MARKS.map((mark) => [mark, 0]));
  for (const { mark } of members) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return [...counts].filter(([, amount]) => amount > 0);
}
