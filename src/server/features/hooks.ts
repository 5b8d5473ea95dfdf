import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { LoopBreaker, LoopError } from '../../content/code/loop-breaker.js';
import { ContentLibrary } from '../../content/library.js';
import type { ActionHookName, BoundAction, HookContext, ObserverEvent } from '../../engine/features/hooks.js';
import { describeThrown, type Failure } from '../../engine/kernel/result.js';
import type { ControlEvent } from '../../protocol/control-events.js';
import { ControlLog } from '../events/control-log.js';
import { Config } from '../platform/config.js';
import { Leadership } from '../platform/leadership.js';
import { flagOf } from '../platform/limits.js';
import { Log } from '../platform/log.js';
import { FeatureCatalog } from './feature-catalog.js';
import { KillSignals } from './kill-signals.js';
import { Pausers } from './pausers.js';

/** Calls observers and actions' hooks, on the leader alone. Nothing that they do can escape as an exception. */
@Injectable()
export class Hooks implements OnApplicationBootstrap {
  readonly #loops: LoopBreaker;

  constructor(
    private readonly config: Config,
    private readonly log: Log,
    private readonly library: ContentLibrary,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly pausers: Pausers,
    private readonly kills: KillSignals,
    private readonly leadership: Leadership,
  ) {
    this.#loops = new LoopBreaker(config.limits.hookTimeoutSeconds);
  }

  onApplicationBootstrap(): void {
    this.pausers.changed.listen((key) => {
      const plugin = this.catalog.find(key);
      if (!plugin) return;
      const { name: feature, url } = plugin;
      const { pausers, isCounting } = this.pausers.of(feature);
      this.controlLog.emit({
        type: 'observer.pause-changed',
        data: { feature, url, paused: isCounting && pausers.length > 0, pausers },
      });
      // In a later turn, so that an observer that pauses in reply cannot starve the server.
      setImmediate(() =>
        this.log.watch(this.#callObservers('pause-changed', feature), 'telling observers of a pause'),
      );
    });
  }

  /** Tells the control stream, then each observer in the process. */
  announce(event: Exclude<ObserverEvent, 'pause-changed'>, feature: string, details?: object): Promise<void> {
    if (!this.leadership.isLeading) return Promise.resolve();
    this.controlLog.emit({
      type: `observer.${event}`,
      data: { feature, url: this.catalog.require(feature).url, ...details },
    } as ControlEvent);
    return this.#callObservers(event, feature);
  }

  /** Runs a hook of each action in list order. If one fails, those that finished are undone. */
  async runUp(
    feature: string,
    actions: readonly BoundAction[],
    hook: ActionHookName,
    undo?: ActionHookName,
  ): Promise<Failure | undefined> {
    for (const [index, action] of actions.entries()) {
      const isKilled =
        action.hooks?.[hook] && this.leadership.isLeading && this.kills.signalFor(feature).aborted;
      const failure = isKilled
        ? abandoned(`${hook} of the action ${action.type}`)
        : await this.#callAction(feature, action, hook);
      if (!failure) continue;
      if (undo) await this.runDown(feature, actions.slice(0, index), undo);
      return failure;
    }
    return undefined;
  }

  /** Runs a hook of each action in reverse. One that fails is reported, and the rest still run. */
  async runDown(feature: string, actions: readonly BoundAction[], hook: ActionHookName): Promise<void> {
    for (const action of actions.toReversed())
      this.#report(feature, await this.#callAction(feature, action, hook));
  }

  async #callObservers(event: ObserverEvent, feature: string): Promise<void> {
    for (const observer of this.library.observers) {
      this.#report(
        feature,
        await this.#call(feature, `An observer of ${event}`, (context) => observer(event, context)),
      );
    }
  }

  async #callAction(
    feature: string,
    { type, params, hooks }: BoundAction,
    hook: ActionHookName,
  ): Promise<Failure | undefined> {
    return (
      hooks?.[hook] &&
      this.#call(feature, `${hook} of the action ${type}`, (context) => hooks[hook]?.(params, context))
    );
  }

  async #call(
    feature: string,
    what: string,
    hook: (context: HookContext) => unknown,
  ): Promise<Failure | undefined> {
    if (!this.leadership.isLeading) return undefined;
    const seconds = this.config.limits.hookTimeoutSeconds;
    const deadline = new AbortController();
    let settle: (failure: Failure) => void;
    const givenUp = new Promise<Failure>((resolve) => (settle = resolve));
    const giveUp = (failure: Failure): void => {
      settle(failure);
      deadline.abort(new Error(failure.message));
    };
    const message = `${what} did not finish in ${seconds} s (${flagOf('hookTimeoutSeconds')}).`;
    const timer = setTimeout(() => giveUp({ code: 'hook_timeout', message }), seconds * 1000);
    // A signal that is already aborted never fires, so the teardown after a kill runs in full.
    const killed = this.kills.signalFor(feature);
    const abandon = (): void => giveUp(abandoned(what));
    killed.addEventListener('abort', abandon);
    const context: HookContext = {
      feature,
      url: this.catalog.find(feature)?.url ?? '',
      signal: deadline.signal,
      pause: (tag, timeoutSeconds) => this.pausers.pauseInProcess(feature, tag, timeoutSeconds),
    };
    try {
      const running = Promise.resolve(this.#loops.run(() => hook(context)));
      return await Promise.race([givenUp, running.then(() => undefined)]);
    } catch (thrown) {
      if (thrown instanceof LoopError) {
        giveUp({ code: 'hook_timeout', message });
        return await givenUp;
      }
      return { code: 'hook_failed', message: `${what} threw: ${describeThrown(thrown)}` };
    } finally {
      clearTimeout(timer);
      killed.removeEventListener('abort', abandon);
    }
  }

  #report(feature: string, error: Failure | undefined): void {
    if (!error) return;
    this.log.pino.warn({ feature, error }, 'a hook failed, and the feature went on');
    this.controlLog.emit({ type: 'feature.hook-failed', data: { feature, error } });
  }
}

function abandoned(what: string): Failure {
  return { code: 'hook_abandoned', message: `${what} was abandoned, because of a kill switch.` };
}
