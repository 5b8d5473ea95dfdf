import type * as z from 'zod';
import type { CONTROL_EVENTS } from '../protocol/control-events.js';
import type { Snapshot, socketMessages, StreamEvent } from '../protocol/streams.js';
import type { WORLD_EVENTS } from '../protocol/worlds/events.js';

type EventsOf<Table> = {
  [Type in keyof Table]: Omit<StreamEvent, 'type' | 'data'> & { type: Type; data: z.output<Table[Type]> };
}[keyof Table];

export type ControlEvent = EventsOf<typeof CONTROL_EVENTS>;
export type WorldEvent = EventsOf<typeof WORLD_EVENTS> & { time: number };
export type WorldScene = Extract<Snapshot, { world: unknown }>;
export type ControlSnapshot = Exclude<Snapshot, WorldScene>;

export type EventOf<Stream extends string> = Stream extends 'control'
  ? ControlEvent
  : Stream extends `worlds/${string}`
    ? WorldEvent
    : ControlEvent | WorldEvent;

export type SnapshotOf<Stream extends string> = Stream extends 'control'
  ? ControlSnapshot
  : Stream extends `worlds/${string}`
    ? WorldScene
    : Snapshot;

/** How things stand at `cursor`. It replaces all that came before it. */
export interface SnapshotUpdate<Stream extends string = string> {
  readonly type: 'snapshot';
  readonly snapshot: SnapshotOf<Stream>;
  readonly cursor: string;
  /** It was taken because the cursor expired, so events before it may have been missed. */
  readonly afterGap: boolean;
}

/** Events that the server sent together. There are none in a quiet stream's heartbeat. */
export interface EventsUpdate<Stream extends string = string> {
  readonly type: 'events';
  readonly events: readonly EventOf<Stream>[];
  readonly cursor: string;
}

export type Update<Stream extends string = string> = SnapshotUpdate<Stream> | EventsUpdate<Stream>;

type Messages = typeof socketMessages;

export type MessageName = keyof Messages;
export type MessagePayload<Name extends MessageName> = z.input<Messages[Name]['payload']>;
export type MessageReply<Name extends MessageName> = z.output<Messages[Name]['reply']>;

export interface SubscribeOptions<Stream extends string = string> extends MessagePayload<'subscribe'> {
  stream: Stream;
  /** Ends the iteration, as `close` does. */
  signal?: AbortSignal | undefined;
  /** With this many unread, it stops receiving until they are read, and then resumes; 10,000 by default. */
  maxQueuedEvents?: number;
}
