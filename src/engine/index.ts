/** `gameplane/engine`: the game rules with no server, for tests and simulations. It also runs in a browser. */
export type { ComponentContext, InitStateContext } from './components/behaviour.js';
export type { AttributeContext } from './attributes/attribute-hook.js';
export type { CalculationContext, ExecutionOutput } from './effects/calculations.js';
export type { HookContext, Observer, ObserverEvent, PolicyHook } from './features/hooks.js';
export type { WorldEvent, WorldLimits } from './kernel/kernel.js';
export type { Refusal, Result } from './kernel/result.js';
export type { ScriptWorld, WorldReader } from './kernel/script-world.js';
export type { TargetingContext } from './targeting/tasks/select-trace.js';
export type { FeatureData, ProjectData } from './world/link-project.js';
export type {
  AbilityStepOptions,
  AttributeHookOptions,
  EffectComponentOptions,
  EffectContext,
  ExecutionOptions,
  MagnitudeOptions,
  StepContext,
} from './world/project-ability-types.js';
export type { ProjectRegistry } from './world/project-registry.js';
export type {
  CandidateContext,
  TargetingTaskOptions,
  TraceShapeOptions,
} from './world/project-targeting-types.js';
export type { ActionOptions, BehaviourOptions } from './world/project-types.js';
export { Simulation, type SimulatedWorld, type SimulatedWorldOptions } from './world/simulation.js';
export type { WorldSnapshot } from './world/snapshot.js';
