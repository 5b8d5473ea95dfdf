import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { anyOf } from '../../engine/kernel/emitter.js';
import { ControlLog, together, type ControlEdit } from '../events/control-log.js';
import { newEpoch } from '../events/control-store.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { Alarm } from '../platform/alarm.js';
import { Database } from '../platform/database/database.js';
import { Leadership } from '../platform/leadership.js';
import { Lifetime } from '../platform/lifetime.js';
import { Log } from '../platform/log.js';
import { Peers } from '../platform/peers.js';
import { ContentFollower } from './features/content-follower.js';
import { MachineMirror } from './features/machine-mirror.js';
import { ProjectAgreement } from './features/project-agreement.js';
import { Identity } from './identity.js';
import { Election } from './membership/election.js';
import { Facts } from './membership/facts.js';
import { Lease } from './membership/lease.js';
import { Roster, type Member } from './membership/roster.js';
import { Sweeper } from './sweeper.js';
import { Placements } from './worlds/placements.js';

const DEFERRALS_WHEN_UNFIT = 2;

/** This process's part in the cluster: it joins, keeps its status true, stands for the lead, and leaves. */
@Injectable()
export class Membership {
  #hasJoined = false;
  #hasServed = false;
  #isLeaving = false;

  constructor(
    lifetime: Lifetime,
    private readonly log: Log,
    private readonly database: Database,
    private readonly leadership: Leadership,
    private readonly peers: Peers,
    private readonly controlLog: ControlLog,
    private readonly runner: FeatureRunner,
    private readonly identity: Identity,
    private readonly lease: Lease,
    private readonly facts: Facts,
    private readonly roster: Roster,
    private readonly election: Election,
    private readonly mirror: MachineMirror,
    private readonly content: ContentFollower,
    private readonly agreement: ProjectAgreement,
    private readonly placements: Placements,
    private readonly sweeper: Sweeper,
  ) {
    const alarm = new Alarm(
      'taking part in the cluster',
      () => this.#attend().then(() => Infinity),
      lifetime,
      log,
    );
    anyOf(lease.beaten, roster.changed, leadership.gained, agreement.changed).listen(() => alarm.poke());
    runner.progressed.listen(() => roster.self?.status === 'Joining' && alarm.poke());
    facts.watch('risen', () => alarm.poke());
    // Once its worlds' subscribers have been told why their streams end.
    lease.turned.listen(() => lease.isValid || setImmediate(() => peers.lostTouch.emit()));
    lifetime.started.listen(() => lease.start());
    lifetime.requireForReadiness(() => this.#lack());
  }

  /** Takes no more worlds, and lets another lead while this process drains. */
  async beginLeaving(): Promise<void> {
    this.#isLeaving = true;
    await this.#updateStatus().catch(() => undefined);
    this.leadership.resign();
  }

  /** Once its worlds are stored. If the database is out of reach, the others find out when the lease ends. */
  async leave(): Promise<void> {
    const { id } = this.lease;
    await this.controlLog
      .writeOwn(() => together(this.roster.remove([id]), this.placements.reassign([id])))
      .catch(() => undefined);
    this.lease.end();
  }

  #lack(): string | undefined {
    const { self } = this.roster;
    if (this.database.shortage.refusal || !this.lease.isValid || !self) return 'its place in the cluster';
    if (self.status === 'Joining' && !this.#hasServed) return 'the content that the leader has';
    return self.status === 'Aside'
      ? `the cluster's content: ${this.agreement.describeDifference()}`
      : undefined;
  }

  async #attend(): Promise<void> {
    if (!this.lease.isConnected || this.database.shortage.refusal || this.#isLeaving) return;
    if (!this.roster.self || this.#isOnlyAside()) await this.controlLog.writeOwn(() => this.#join());
    await this.#updateStatus();
    const mayLead = this.roster.self?.status === 'Serving' && this.lease.isValid;
    if (mayLead && !this.runner.isWorking && !this.content.round && !this.#isLeaving)
      await this.election.stand(
        this.content.hasFailures || this.content.isDownloading ? DEFERRALS_WHEN_UNFIT : 0,
      );
    if (this.leadership.isLeading) await this.sweeper.sweep();
  }

  /** The last process with the cluster's content has left in good order. One that crashed would still be listed. */
  #isOnlyAside(): boolean {
    return this.roster.all().every(({ status }) => status === 'Aside');
  }

  async #join(): Promise<ControlEdit> {
    const { self } = this.roster;
    if (self && !this.#isOnlyAside()) return {};
    const verdicts = await this.lease.judgeAll();
    const others = this.roster.all().filter(({ id }) => id !== this.lease.id);
    const peers = others.filter(({ status }) => status !== 'Aside').map(({ id }) => verdicts.get(id));
    const isFirst = !peers.includes('alive');
    if (isFirst && peers.includes('doubtful')) return {};
    const dead = others.filter(({ id }) => verdicts.get(id) === 'dead').map(({ id }) => id);
    return together(
      this.#hasJoined ? {} : await newEpoch(this.database, this.controlLog.history),
      isFirst ? together(this.roster.remove(dead), await this.#found()) : {},
      self ? {} : this.lease.grant(),
      { apply: () => this.#arrive() },
      this.#list(isFirst ? 'Serving' : this.#dueStatus()),
    );
  }

  /** With nobody to follow, this process's content is the cluster's, and the machines climb from the bottom. */
  async #found(): Promise<ControlEdit> {
    return together(
      this.facts.get('secret')
        ? {}
        : this.facts.set('secret', { value: randomBytes(32).toString('base64url') }),
      this.agreement.impose(),
      this.mirror.reset(),
      await this.placements.addUnplaced(),
    );
  }

  #arrive(): void {
    this.#hasJoined = true;
    this.mirror.start();
  }

  #dueStatus(): Member['status'] {
    const status = this.roster.self?.status;
    if (this.#isLeaving) return status === 'Aside' ? status : 'Leaving';
    if (status && this.agreement.isPending) return status;
    if (!this.agreement.isMet) return 'Aside';
    // Without all the content it is still better than nobody.
    if (
      !this.facts.get('risen') ||
      this.leadership.holdsTerm ||
      this.roster.takers().every((id) => id === this.lease.id)
    )
      return 'Serving';
    const isReading = !this.#hasJoined || this.content.round || this.content.isDownloading;
    return this.content.hasFailures || (status !== 'Serving' && isReading) ? 'Joining' : 'Serving';
  }

  async #updateStatus(): Promise<void> {
    const isOutdated = (): boolean => {
      const { self } = this.roster;
      return Boolean(
        self && (self.status !== this.#dueStatus() || self.projectHash !== this.identity.projectHash),
      );
    };
    if (isOutdated())
      await this.controlLog.writeOwn(() => (isOutdated() ? this.#list(this.#dueStatus()) : {}));
  }

  #list(status: Member['status']): ControlEdit {
    const { id } = this.lease;
    const { url, projectHash, version, startedAt } = this.identity;
    const standAside = (): void => {
      this.log.pino.error(`This process stands aside: ${this.agreement.describeDifference()}`);
      this.leadership.resign();
      this.peers.lostTouch.emit();
    };
    return together(this.roster.edit([[id, { id, url, status, projectHash, version, startedAt }]]), {
      apply: () => (status === 'Aside' ? standAside() : (this.#hasServed ||= status === 'Serving')),
    });
  }
}
