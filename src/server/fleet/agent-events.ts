import { isDeepStrictEqual } from 'node:util';
import { errorOf, hasRestarted, type AgentUpdate } from '../../engine/fleet/agent.js';
import type { ControlEvent } from '../../protocol/control-events.js';

/** Plain progress shares one event, or a large fleet would push all else out of the stream's history. */
export function describeUpdates(updates: readonly AgentUpdate[]): ControlEvent[] {
  const agents = [
    ...new Set(updates.filter(({ before, after }) => before && after && !after.stale).map(({ id }) => id)),
  ];
  const events = updates.flatMap(describeUpdate);
  return agents.length > 0 ? [...events, { type: 'agent.reported', data: { agents } }] : events;
}

function describeUpdate(update: AgentUpdate): ControlEvent[] {
  const { id: agent, before, after } = update;
  if (!after) return [{ type: 'agent.removed', data: { agent } }];
  if (after.stale) return [{ type: 'agent.stale', data: { agent } }];
  const events: ControlEvent[] = [];
  if (!before) events.push({ type: 'agent.registered', data: { agent, labels: after.labels } });
  if (before?.stale) events.push({ type: 'agent.recovered', data: { agent } });
  if (hasRestarted(update)) events.push({ type: 'agent.restarted', data: { agent } });
  for (const feature of Object.keys(after.features)) {
    const error = errorOf(after, feature);
    if (error && !isDeepStrictEqual(error, errorOf(before, feature)))
      events.push({ type: 'agent.failed', data: { agent, feature, error } });
  }
  return events;
}
