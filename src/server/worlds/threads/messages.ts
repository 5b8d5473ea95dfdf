/** All that passes between the control plane and a worker. Bulk travels as JSON text, which is cheap to pass on. */
import type { ContentLimits } from '../../../content/types.js';
import type { FeatureStanding } from '../../../engine/actions/reconciler.js';
import type { Situation } from '../../../engine/actions/situation.js';
import type { DefinitionSet } from '../../../engine/kernel/definition-catalog.js';
import type { Holds, WorldSettings } from '../../../engine/kernel/header.js';
import type { WorldLimits } from '../../../engine/kernel/kernel.js';
import type { Owner } from '../../../engine/kernel/owner.js';
import type { Failure, Result } from '../../../engine/kernel/result.js';
import type { Discovered } from '../../../engine/kernel/world-content.js';
import type { PackedCircle } from '../../events/circle.js';

export interface WorkerSettings {
  readonly slot: number;
  readonly gauges: SharedArrayBuffer;
  readonly projectRoot: string;
  readonly limits: ContentLimits & WorldLimits & Readonly<Record<'maxActors' | 'maxRecordingBytes', number>>;
}

/** JSON text, or nothing for a command that answers nothing. */
export type Answer = Result<string | undefined>;

/** An entry with no second part is a removal. Those take effect after the situation, so that teardown has its code. */
export interface Update {
  readonly revision: number;
  readonly discovered?: Discovered;
  readonly definitions: readonly (readonly [Owner, DefinitionSet | undefined])[];
  readonly code: readonly (readonly [Owner, path: string | undefined])[];
  readonly situation?: Situation;
}

export interface StoredRow {
  /** The record's kind, a colon, and its id. */
  readonly key: string;
  readonly data: string;
}

export type Opening =
  | { readonly from: 'storage'; readonly header: string; readonly rows: readonly StoredRow[] }
  | {
      readonly from: 'request';
      readonly settings: Partial<WorldSettings>;
      /** For when neither the settings nor a snapshot have one. */
      readonly seed: number;
      readonly snapshot: unknown;
      readonly experience: string | undefined;
    };

export interface Sender {
  readonly isOperator: boolean;
  /** The id of its actor, if it is a player. */
  readonly player?: string | undefined;
}

export type WorldRequest =
  | {
      readonly op: 'open';
      readonly id: string;
      readonly opening: Opening;
      readonly lowered: readonly string[];
    }
  | { readonly op: 'read'; readonly query: object }
  | (Sender & { readonly op: 'command'; readonly command: object })
  | (Sender & { readonly op: 'batch'; readonly commands: readonly unknown[] });

/** A `handle` names one load of one world, so that a message for an earlier load finds nobody. */
export type ToWorker =
  | { readonly op: 'update'; readonly update: Update }
  | { readonly op: 'flushAll' }
  | (WorldRequest & { readonly handle: number; readonly request: number })
  | { readonly op: 'held'; readonly handle: number; readonly failure: Failure | undefined }
  | { readonly op: 'flushed' | 'close'; readonly handle: number };

export interface Reply {
  readonly request: number;
  readonly answer: Answer;
}

export interface Flush {
  /** Absent when nothing has changed. */
  readonly header: string | undefined;
  readonly written: readonly StoredRow[];
  readonly deleted: readonly string[];
  /** To be given once it is on disk. */
  readonly replies: readonly Reply[];
}

/** Events, a column at a time. An empty string stands for none. */
export interface EventChunk {
  readonly texts: string[];
  readonly types: string[];
  readonly features: string[];
  readonly actors: string[];
  readonly classes: string[];
  readonly viewers: PackedCircle[];
  readonly insiders: PackedCircle[];
  readonly lineages: Map<string, readonly string[]>;
}

export type WorldReport =
  | { readonly op: 'reply'; readonly reply: Reply }
  | { readonly op: 'flush'; readonly flush: Flush }
  | { readonly op: 'events'; readonly chunk: EventChunk }
  | { readonly op: 'holds'; readonly holds: Holds; readonly awaited: readonly string[] }
  | { readonly op: 'standing'; readonly standing: FeatureStanding }
  | { readonly op: 'recorded'; readonly step: string | null }
  | { readonly op: 'lagged'; readonly seconds: number }
  | { readonly op: 'stopped'; readonly error: Failure; readonly stack: string | undefined };

export type FromWorker =
  | (WorldReport & { readonly handle: number })
  | { readonly op: 'updated'; readonly revision: number }
  | { readonly op: 'flushedAll' }
  | { readonly op: 'warning'; readonly message: string };

export interface Parcel {
  readonly messages: readonly FromWorker[];
  readonly kilobytes: number;
}
