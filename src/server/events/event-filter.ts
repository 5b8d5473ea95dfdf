import { foldName } from '../../engine/kernel/names.js';
import type { StreamEvent } from '../../protocol/streams.js';

export interface FilterFields {
  readonly types?: readonly string[] | undefined;
  readonly features?: readonly string[] | undefined;
}

export interface EventFilter {
  /** Equal for filters that match the same events, so that their subscribers can share each batch. */
  readonly key: string;
  matches(event: StreamEvent): boolean;
}

/** A list that is absent or empty lets everything through. */
export function createFilter(fields: FilterFields): EventFilter {
  const types = new Set(fields.types?.map(foldName));
  const prefixes = [...types].filter((type) => type.endsWith('*')).map((type) => type.slice(0, -1));
  const features = new Set(fields.features?.map(foldName));

  const matchesType = (type: string): boolean =>
    types.size === 0 || types.has(type) || prefixes.some((prefix) => type.startsWith(prefix));
  const matchesFeature = (feature: unknown): boolean =>
    features.size === 0 || (typeof feature === 'string' && features.has(foldName(feature)));
  return {
    key: JSON.stringify([[...types].sort(), [...features].sort()]),
    matches: ({ type, data }) => matchesType(type) && matchesFeature(data.feature),
  };
}
