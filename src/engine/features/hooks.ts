/** What a project's code can do at each step of a feature's life, on the control plane. */

export const OBSERVER_EVENTS = [
  'checking-status',
  'downloading',
  'pre-mounting',
  'post-mounting',
  'registering',
  'loading',
  'activating',
  'activated',
  'deactivating',
  'pause-changed',
  'unloading',
  'unregistering',
  'releasing',
  'terminating',
] as const;

export type ObserverEvent = (typeof OBSERVER_EVENTS)[number];

export interface HookContext {
  readonly feature: string;
  readonly url: string;
  /** Aborts when the hook has run out of time. */
  readonly signal: AbortSignal;
  /** Makes the current or next deactivation wait. Returns the function that lets it go on. */
  pause(tag: string, timeoutSeconds?: number): () => void;
}

export type Observer = (event: ObserverEvent, context: HookContext) => void | Promise<void>;

export type ActionHookName =
  | 'onRegistering'
  | 'onLoading'
  | 'onActivating'
  | 'onActivated'
  | 'onDeactivating'
  | 'onUnloading'
  | 'onUnregistering';

export type ActionHooks<Params> = {
  readonly [Name in ActionHookName]?: (params: Params, context: HookContext) => void | Promise<void>;
};

/** One entry of a feature's `actions`, checked and joined to its type. */
export interface BoundAction {
  readonly type: string;
  readonly params: Readonly<Record<string, unknown>>;
  /** Absent until Loading when the type comes from the code of the feature or of a dependency. */
  readonly hooks?: ActionHooks<Readonly<Record<string, unknown>>>;
}

/** What the policy hook is told about a feature. */
export interface PolicySubject {
  readonly name: string;
  readonly url: string;
  readonly metadata: Readonly<Record<string, unknown>>;
}

export interface PolicyVerdict {
  readonly allow: boolean;
  readonly reason?: string;
}

/** Returns nothing to leave the decision to `DisabledPlugins` and the default. */
export type PolicyHook = (feature: PolicySubject) => PolicyVerdict | boolean | undefined;
