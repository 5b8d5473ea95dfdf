// What the clients of a crash test saw, and what was left at the end. Plain data, so that checking it needs no server.

/** `control`, or `worlds/<id>`. */
export type Stream = string;

export interface Write {
  /** Unique, and carried by all that the write leaves behind. */
  readonly id: string;
  readonly stream: Stream;
  /** The features that it names, or the actors that it spawns. */
  readonly parts: readonly string[];
  /** One for each time that it was acknowledged. With none, it may or may not have been applied. */
  readonly answers: readonly string[];
}

export interface SeenEvent {
  readonly seq: number;
  readonly type: string;
  readonly data: Readonly<Record<string, unknown>>;
}

/** What one subscriber got, across any number of connections, until it was told that its cursor had expired. */
export interface Stretch {
  readonly subscriber: string;
  readonly stream: Stream;
  readonly events: readonly SeenEvent[];
}

export type Targets = Readonly<Record<string, unknown>>;

export interface StoredChange {
  readonly id: string;
  /** The id of its write. */
  readonly reason: string;
  readonly before: Targets;
  readonly after: Targets;
}

export interface ControlRemains {
  /** Oldest first. */
  readonly changes: readonly StoredChange[];
  readonly targets: Targets;
  /** The whole stream. */
  readonly events: readonly SeenEvent[];
}

export interface WorldRemains {
  readonly stream: Stream;
  /** One for each actor that a write spawned. */
  readonly marks: readonly { readonly write: string; readonly part: string }[];
  /** An attribute to which each write adds one. */
  readonly tally: number;
  /** Those that should be applied in it, and those whose component is there. */
  readonly featuresDue: readonly string[];
  readonly featuresFound: readonly string[];
}

export interface History {
  readonly writes: readonly Write[];
  readonly stretches: readonly Stretch[];
  readonly control: ControlRemains;
  readonly worlds: readonly WorldRemains[];
}
