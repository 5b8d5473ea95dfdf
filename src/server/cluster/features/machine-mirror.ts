import { randomBytes } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnModuleInit } from '@nestjs/common';
import { FIRST_POSITION, type Position } from '../../../engine/features/machine.js';
import type { DestinationState, FeatureState } from '../../../engine/features/states.js';
import { Emitter } from '../../../engine/kernel/emitter.js';
import { foldName } from '../../../engine/kernel/names.js';
import type { Pauser } from '../../../protocol/features.js';
import { ControlLog, together, type ControlEdit, type Rider } from '../../events/control-log.js';
import { FeatureCatalog } from '../../features/feature-catalog.js';
import { FeatureRunner } from '../../features/feature-runner.js';
import { Pausers } from '../../features/pausers.js';
import { Database } from '../../platform/database/database.js';
import { documentEntity, DocumentTable } from '../../platform/database/document-table.js';
import { Leadership } from '../../platform/leadership.js';
import { Facts } from '../membership/facts.js';
import { Outbox } from '../outbox.js';

export const positionEntity = documentEntity('feature_positions');

/** Each reading of a feature's files has a name, so that a process which missed a fall and a rise reads again too. */
export type Readings = Partial<Record<DestinationState, string | undefined>>;

/** The steps that read files, and the states that they lead to. */
const READ_FOR: Partial<Record<FeatureState, DestinationState>> = {
  CheckingStatus: 'StatusKnown',
  Registering: 'Registered',
  Loading: 'Loaded',
};

export interface StoredPosition {
  readonly position: Position;
  readonly readings: Readings;
  readonly pausers: readonly Pauser[];
}

/** Stores the leader's machines with their events, and puts every other process's where those are. */
@Injectable()
export class MachineMirror implements OnModuleInit, OnApplicationBootstrap {
  /** This process's machines have been put somewhere. */
  readonly placed = new Emitter();
  readonly #table = new DocumentTable<StoredPosition>(positionEntity);
  readonly #ownReadings = new Map<string, Readings>();
  readonly #outbox: Outbox;
  #hasStarted = false;

  constructor(
    private readonly database: Database,
    private readonly leadership: Leadership,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly pausers: Pausers,
    private readonly runner: FeatureRunner,
    private readonly facts: Facts,
  ) {
    this.#outbox = new Outbox(controlLog, (features) => this.#describe(features));
  }

  get hasStarted(): boolean {
    return this.#hasStarted;
  }

  onModuleInit(): Promise<void> {
    return this.#table.load(this.database);
  }

  onApplicationBootstrap(): void {
    this.runner.moved.listen(({ feature, to }) => {
      const reading = to && READ_FOR[to];
      if (reading) this.ownReadingsOf(feature)[reading] = randomBytes(6).toString('base64url');
      this.#outbox.add(feature);
    });
    this.pausers.changed.listen((feature) => this.leadership.isLeading && this.#outbox.add(feature));
    const hasJustRisen = (): boolean =>
      this.leadership.isLeading && !this.facts.get('risen') && this.runner.machines.areAllSettled;
    const announceRise: Rider = () =>
      hasJustRisen() ? this.facts.set('risen', { at: new Date().toISOString() }) : undefined;
    this.runner.progressed.listen(() => hasJustRisen() && this.controlLog.carry(announceRise));

    this.#table.changed.listen((changes) => this.#follow(changes.map(({ id }) => id)));
    this.catalog.changed.listen(() => this.#place(this.catalog.graph.order));
    this.leadership.lost.listen(() => {
      this.#outbox.clear();
      this.#place(this.catalog.graph.order);
    });
    // The last leader may have stored a pauser's end, and not the list without it.
    this.leadership.gained.listen(() => {
      for (const feature of this.catalog.graph.order)
        if (this.of(feature)?.pausers.length) this.#outbox.add(feature);
    });
  }

  /** Not before this process has joined, since what is stored may be left from a cluster that has ended. */
  start(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    for (const feature of this.catalog.graph.order)
      for (const { tag, timeoutSeconds } of this.of(feature)?.pausers ?? [])
        this.pausers.of(feature).put(tag, timeoutSeconds);
    this.#place(this.catalog.graph.order);
  }

  of(feature: string): StoredPosition | undefined {
    return this.#table.get(foldName(feature));
  }

  /** Those of the content that this process has in use. */
  ownReadingsOf(feature: string): Readings {
    const readings = this.#ownReadings.get(feature) ?? {};
    this.#ownReadings.set(feature, readings);
    return readings;
  }

  /** Sends these machines back to the bottom. */
  rewind(features: Iterable<string>): ControlEdit {
    return this.#table.edit(Array.from(features, (feature) => [foldName(feature), undefined]));
  }

  reset(): ControlEdit {
    return together(this.facts.set('risen', undefined), this.rewind(this.#table.ids()));
  }

  #describe(features: readonly string[]): ControlEdit {
    const names = features.flatMap((feature) => this.catalog.find(feature)?.name ?? []);
    return this.#table.edit(
      names.map((name) => [
        foldName(name),
        {
          position: this.runner.machines.positionOf(name),
          readings: { ...this.ownReadingsOf(name) },
          pausers: this.pausers.of(name).pausers,
        },
      ]),
    );
  }

  #follow(ids: readonly string[]): void {
    if (!this.#hasStarted || this.leadership.isLeading) return;
    const features = ids.flatMap((id) => this.catalog.find(id)?.name ?? []);
    this.runner.inOneGo(() => {
      // The machines first, or a pauser's end would free worlds of a feature before its hooks have run.
      this.#place(features);
      for (const feature of features) {
        const pausers = this.of(feature)?.pausers;
        if (pausers) this.pausers.of(feature).replace(pausers);
      }
    });
  }

  #place(features: readonly string[]): void {
    if (!this.#hasStarted || this.leadership.isLeading) return;
    this.runner.update((machines) => {
      for (const feature of features) machines.place(feature, this.of(feature)?.position ?? FIRST_POSITION);
    });
    this.placed.emit();
  }
}
