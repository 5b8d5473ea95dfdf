/** What a mirror holds. A value is replaced when it changes and never edited, so `===` tells whether it has. */
import type { WorldEvent, WorldScene } from '../stream-types.js';

export type ActorView = WorldScene['actors'][number];
export type SystemView = NonNullable<ActorView['abilitySystem']>;
export type Vector = ActorView['location'];
export type Rotation = ActorView['rotation'];

export type EventData<Type extends WorldEvent['type']> = Extract<WorldEvent, { type: Type }>['data'];
export type Cue = EventData<'cue'>;

export interface MirroredWorld extends Readonly<
  Pick<WorldScene['world'], 'id' | 'clock' | 'tickRate' | 'activeFeatures' | 'gameplayCues'>
> {
  readonly experience: string | null;
}

type Kept = 'id' | 'class' | 'rotation' | 'velocity' | 'team' | 'controller' | 'playerState';
type AlsoKept =
  'facts' | 'tags' | 'placedBy' | 'collider' | 'blocked' | 'slide' | 'widgets' | 'inputMappings';

export interface MirroredActor extends Readonly<Pick<ActorView, Kept | AlsoKept>> {
  /** Where it was at `locatedAt`. The mirror's `locationOf` says where it is now. */
  readonly location: Vector;
  readonly locatedAt: number;
  /** The world time at which its lifespan ends. */
  readonly endsAt: number | null;
  readonly components: readonly Pick<ActorView['components'][number], 'name' | 'class' | 'properties'>[];
}

export interface MirroredEffect extends Readonly<Omit<SystemView['effects'][number], 'remaining' | 'tags'>> {
  /** Those that it grants. */
  readonly tags: readonly string[];
  /** In world seconds, or null when it is infinite. */
  readonly endsAt: number | null;
}

export interface MirroredGrant extends Readonly<
  Pick<SystemView['abilities'][number], 'handle' | 'ability' | 'level' | 'input'>
> {
  /** The ids of its runs. */
  readonly activations: readonly string[];
  readonly cooldownTags: readonly string[];
}

export interface MirroredSystem extends Readonly<Pick<SystemView, 'owner' | 'attributes' | 'tags'>> {
  readonly effects: readonly MirroredEffect[];
  readonly abilities: readonly MirroredGrant[];
  /** Those that are running. */
  readonly cues: readonly string[];
}
