import type { Desired } from '../../protocol/fleet.js';

/** The states between which an agent moves a feature, lowest first. */
export const LADDER = ['Installed', 'Registered', 'Loaded', 'Active'] as const;

export type AgentState = (typeof LADDER)[number];

/** By the state in which each starts. */
export const UP = {
  Installed: { step: 'register', to: 'Registered', during: 'Registering' },
  Registered: { step: 'load', to: 'Loaded', during: 'Loading' },
  Loaded: { step: 'activate', to: 'Active', during: 'Activating' },
} as const;

export const DOWN = {
  Active: { step: 'deactivate', to: 'Loaded', during: 'Deactivating' },
  Loaded: { step: 'unload', to: 'Registered', during: 'Unloading' },
  Registered: { step: 'unregister', to: 'Installed', during: 'Unregistering' },
} as const;

export type Rung = (typeof UP)[keyof typeof UP] | (typeof DOWN)[keyof typeof DOWN];

/** One step of one feature, up or down. */
export interface Transition {
  readonly feature: string;
  readonly step: Rung['step'];
  readonly from: AgentState;
  readonly to: AgentState;
  /** Where the feature is going. */
  readonly desired: Desired['desired'][string];
  /** By the kill switch or the policy, so it may not be held. */
  readonly isDenied: boolean;
  /** The feature's actions, as the server last sent them. */
  readonly actions: Desired['actions'][string];
  /** Aborts when the agent stops, or when a feature on its way up is denied. */
  readonly signal: AbortSignal;
}

/** What is below Installed concerns the server's downloads, and counts as Installed here. */
export function rankOf(state: string): number {
  return Math.max(0, LADDER.indexOf(state as AgentState));
}

/** The rank at which a dependant of this rank needs a dependency. */
export function neededRank(rank: number, { activate }: { readonly activate: boolean }): number {
  return activate ? rank : Math.min(rank, rankOf('Loaded'));
}
