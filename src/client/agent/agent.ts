import { randomId } from '../retry.js';
import type { AgentState } from './ladder.js';
import { LocalFeatures, type FeatureReport } from './local-features.js';
import { Uplink, type AgentApi, type UplinkOptions } from './uplink.js';
import { Walker, type WalkOptions } from './walker.js';

export interface AgentOptions extends WalkOptions, Omit<UplinkOptions, 'bootId'> {
  /** Tells the server that the game has restarted; random by default. */
  readonly bootId?: string | undefined;
  /** Where the game has its features at the start. Those left out are Installed. */
  readonly states?: Readonly<Record<string, AgentState>> | undefined;
}

export interface Agent {
  /** Settles once it has registered. It waits for a server that is away, and rejects if the server refuses. */
  readonly ready: Promise<void>;
  /** What it reports of each feature. */
  readonly features: Readonly<Record<string, FeatureReport>>;
  /** Keeps a feature, and all that it needs, from going down unless it is denied. Returns how to let go. */
  hold(feature: string): () => void;
  /** Leaves the features as they are, and takes the agent out of the fleet if the server can be reached. */
  stop(): Promise<void>;
}

/** Joins the fleet, and keeps this process's features in the states that the server desires. */
export function startAgent(api: AgentApi, options: AgentOptions): Agent {
  const features = new LocalFeatures(options.states);
  const walker = new Walker(features, options, () => uplink.reportSoon());
  const uplink: Uplink = new Uplink(
    api,
    { ...options, bootId: options.bootId ?? randomId() },
    { report: () => features.report(), follow: (desired) => walker.follow(desired) },
  );
  return {
    ready: uplink.ready,
    get features() {
      return features.report();
    },
    hold(feature) {
      const release = features.hold(feature);
      walker.advance();
      return () => {
        release();
        walker.advance();
      };
    },
    async stop() {
      await Promise.all([walker.stop(), uplink.leave()]);
    },
  };
}
