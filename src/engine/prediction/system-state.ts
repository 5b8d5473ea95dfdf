/** An ability system as a client knows it. Times are in world seconds. */
export interface SystemState {
  readonly owner: string;
  readonly attributes: Record<string, { base: number; current: number }>;
  readonly tags: Record<string, number>;
  readonly effects: readonly EffectState[];
  readonly abilities: readonly GrantState[];
  readonly cues: readonly string[];
}

export interface EffectState {
  readonly handle: string;
  readonly effect: string;
  readonly source: string | null;
  readonly level: number;
  readonly stacks: number;
  readonly inhibited: boolean;
  readonly tags: readonly string[];
  readonly endsAt: number | null;
}

export interface GrantState {
  readonly handle: string;
  readonly ability: string;
  readonly level: number;
  readonly input: string | null;
  readonly activations: readonly string[];
  readonly cooldownTags: readonly string[];
}
