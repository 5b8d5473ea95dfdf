import type { WorldLimits } from './kernel.js';

/** Apart from the kernel, so that the command line can show them without loading the engine. */
export const DEFAULT_WORLD_LIMITS: Required<WorldLimits> = {
  maxCommandWork: 50_000,
  maxStepWork: 2_000_000,
  maxOversizedStepWork: 100_000,
  maxRegistrations: 10_000,
  maxTargetingHandles: 10_000,
  maxTargetingWork: 2000,
  maxCoordinate: 1e9,
};
