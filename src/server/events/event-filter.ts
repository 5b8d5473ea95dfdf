import { foldName } from '../../engine/kernel/names.js';
import { isInCircle, type PackedCircle } from './circle.js';

export interface FilterFields {
  readonly types?: readonly string[] | undefined;
  readonly features?: readonly string[] | undefined;
  readonly actors?: readonly string[] | undefined;
  readonly actorClass?: string | undefined;
}

/** What a filter looks at, kept apart so that an event need not be parsed to be passed over. */
export interface EventTopic {
  readonly type: string;
  readonly feature?: unknown;
  readonly actor?: string | undefined;
  /** The actor's class and its ancestors, folded. */
  readonly actorClasses?: readonly string[] | undefined;
  /** The players who see it. */
  readonly viewers?: PackedCircle;
  /** Those of them who see all of it. */
  readonly insiders?: PackedCircle;
}

export interface EventFilter {
  /** Equal for filters that match the same events, so that their subscribers can share each batch. */
  readonly key: string;
  /** The serial of the player that it is for, if it is for one. That is no part of `key` or `matches`. */
  readonly viewer?: number | undefined;
  matches(topic: EventTopic): boolean;
}

export function isVisible({ viewers }: EventTopic, viewer: number | undefined): boolean {
  return viewer === undefined || isInCircle(viewers, viewer);
}

/** A list that is absent or empty lets everything through. */
export function createFilter(fields: FilterFields, viewer?: number): EventFilter {
  const types = new Set(fields.types?.map(foldName));
  const prefixes = [...types].filter((type) => type.endsWith('*')).map((type) => type.slice(0, -1));
  const features = new Set(fields.features?.map(foldName));
  const actors = new Set(fields.actors);
  const actorClass = fields.actorClass && foldName(fields.actorClass);

  const matchesType = (type: string): boolean =>
    types.size === 0 || types.has(type) || prefixes.some((prefix) => type.startsWith(prefix));
  const matchesFeature = (feature: unknown): boolean =>
    features.size === 0 || (typeof feature === 'string' && features.has(foldName(feature)));
  return {
    key: JSON.stringify([
      [...types].sort(),
      [...features].sort(),
      [...actors].sort(),
      actorClass,
      viewer !== undefined,
    ]),
    viewer,
    matches: ({ type, feature, actor = '', actorClasses = [] }) =>
      matchesType(type) &&
      matchesFeature(feature) &&
      (actors.size === 0 || actors.has(actor)) &&
      (!actorClass || actorClasses.includes(actorClass)),
  };
}
