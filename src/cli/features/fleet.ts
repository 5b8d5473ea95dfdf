import type { Api, Reply } from '../../client/index.js';
import { withProgress } from '../remote/progress.js';
import { count, formatTable } from '../text.js';

type Fleet = Reply<'getLanding'>;

const LONGEST_WAIT_SECONDS = 25;
const MOST_STRAGGLERS_SHOWN = 20;
const STANDINGS = ['converged', 'pending', 'held', 'failed', 'stale'] as const;

// The change is stored by now, so a restart of the server is worth sitting out.
const PATIENT = { retry: { attempts: 12 } };

/** Waits until no agent is pending. */
export async function waitForFleet(
  api: Api,
  name: string,
  timeoutSeconds: number,
): Promise<{ fleet: Fleet; failure: string | undefined }> {
  const deadline = Date.now() + timeoutSeconds * 1000;
  const first = await api.getLanding({ name });

  async function land(): Promise<Fleet> {
    let fleet = first;
    for (let leftMs; fleet.pending > 0 && (leftMs = deadline - Date.now()) > 0;)
      fleet = await api.getLanding({ name, wait: Math.min(LONGEST_WAIT_SECONDS, leftMs / 1000) }, PATIENT);
    return fleet;
  }

  const fleet = await withProgress(land(), async (signal) =>
    summarize(await api.getLanding({ name, limit: 1 }, { signal })),
  );
  // One that was stale before says nothing about this change. One that fell silent meanwhile may have crashed of it.
  const failures = [
    fleet.failed > 0 && `${count(fleet.failed, 'agent')} failed.`,
    fleet.stale > first.stale && `${count(fleet.stale - first.stale, 'agent')} went silent.`,
    fleet.pending > 0 &&
      `${count(fleet.pending, 'agent')} did not follow in ${timeoutSeconds} s (--timeout).`,
  ].filter(Boolean);
  const cure = 'The change stands: fix the agents, or take it back.';
  return { fleet, failure: failures.length > 0 ? [...failures, cure].join(' ') : undefined };
}

export function formatFleet(fleet: Fleet): string {
  const shown = fleet.agents.slice(0, MOST_STRAGGLERS_SHOWN);
  if (shown.length === 0) return summarize(fleet);
  const table = formatTable([
    ['AGENT', 'STATUS', 'STATE', 'DESIRED', 'ERROR'],
    ...shown.map(({ id, status, state, desired, error }) => [
      id,
      status,
      state ?? '-',
      desired,
      error?.message ?? '',
    ]),
  ]);
  const more = fleet.total - fleet.converged - shown.length;
  return [summarize(fleet), '', table, ...(more > 0 ? [`And ${more} more.`] : [])].join('\n');
}

function summarize(fleet: Fleet): string {
  if (fleet.total === 0) return 'There are no agents.';
  const counts = STANDINGS.filter((standing) => fleet[standing] > 0).map(
    (standing) => `${fleet[standing]} ${standing}`,
  );
  return `${count(fleet.total, 'agent')}: ${counts.join(', ')}.`;
}
