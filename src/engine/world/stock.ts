/** Everything that a project has before it adds anything. A new section or type is one line here. */
import type { StepType } from '../abilities/ability-step.js';
import { abilitySetsSection } from '../abilities/bundles.js';
import { abilitiesSection, effectsSection } from '../abilities/definition-checks.js';
import type { ActionType } from '../actions/action-type.js';
import { actionsSection } from '../actions/actions-section.js';
import { addAbilitiesAction } from '../actions/add-abilities.js';
import { addComponentsAction } from '../actions/add-components.js';
import { addDataRegistrySourceAction } from '../actions/add-data-registry-source.js';
import { addDataRegistryAction } from '../actions/add-data-registry.js';
import { addGameplayCuesAction } from '../actions/add-gameplay-cues.js';
import { addInputMappingsAction } from '../actions/add-input-mappings.js';
import { addWidgetsAction } from '../actions/add-widgets.js';
import { dataRegistriesSection } from '../actions/data-registries.js';
import { actionSetsSection, experiencesSection, FEATURES } from '../actions/experiences.js';
import { externalAction } from '../actions/external.js';
import { actorClassTree } from '../actors/actor-classes.js';
import type { AttributeHookType } from '../attributes/attribute-hook.js';
import { attributeSetsSection } from '../attributes/attribute-sets.js';
import type { BehaviourType } from '../components/behaviour.js';
import { componentClassesSection } from '../components/class-checks.js';
import { componentClassTree } from '../components/component-classes.js';
import { DEFAULT_INIT_STATES, initStatesSection } from '../components/init-order.js';
import { CURVES, curveTablesSection } from '../curves/curve-tables.js';
import type { ExecutionType, MagnitudeType } from '../effects/calculations.js';
import type { EffectComponentType } from '../effects/effect-component.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import type { Declaration } from '../kernel/name-index.js';
import type { TypesByKind } from '../kernel/type-registry.js';
import { declareTag, TAGS } from '../tags/tag-name.js';
import { tagTablesSection } from '../tags/tag-tables-section.js';
import { tagsSection } from '../tags/tags-section.js';
import { targetingPresetsSection, type TaskType } from '../targeting/targeting-task.js';
import type { TraceShapeType } from '../targeting/tasks/select-trace.js';
import { STOCK_EFFECT_COMPONENTS, STOCK_STEPS } from './ability-stock.js';
import { actorClassesSection } from './actor-definitions.js';
import { addActorsAction } from './add-actors.js';
import { addCheatsAction } from './add-cheats.js';
import { STOCK_TARGETING_TASKS } from './targeting-stock.js';

export type TypeKinds = {
  actions: ActionType;
  behaviours: BehaviourType;
  attributeHooks: AttributeHookType;
  magnitudes: MagnitudeType;
  executions: ExecutionType;
  effectComponents: EffectComponentType;
  steps: StepType;
  targetingTasks: TaskType;
  traceShapes: TraceShapeType;
};

export const STOCK_SECTIONS: readonly DefinitionSection[] = [
  tagsSection,
  tagTablesSection,
  curveTablesSection,
  initStatesSection,
  actorClassesSection,
  componentClassesSection,
  attributeSetsSection,
  effectsSection,
  abilitiesSection,
  abilitySetsSection,
  targetingPresetsSection,
  dataRegistriesSection,
  experiencesSection,
  actionSetsSection,
  actionsSection,
];

export const STOCK_TYPES: TypesByKind<TypeKinds> = {
  actions: [
    addComponentsAction,
    addAbilitiesAction,
    addActorsAction,
    addDataRegistryAction,
    addDataRegistrySourceAction,
    addWidgetsAction,
    addInputMappingsAction,
    addGameplayCuesAction,
    addCheatsAction,
    externalAction,
  ],
  behaviours: [],
  attributeHooks: [],
  magnitudes: [],
  executions: [],
  effectComponents: STOCK_EFFECT_COMPONENTS,
  steps: STOCK_STEPS,
  targetingTasks: STOCK_TARGETING_TASKS,
  traceShapes: [],
};

/** What `reference` can point to. */
export const REFERABLE_SECTIONS: readonly string[] = [
  TAGS,
  FEATURES,
  ATTRIBUTES,
  CURVES,
  ...STOCK_SECTIONS.filter(({ shape }) => shape === 'map').map(({ name }) => name),
];

export const STOCK_NAMES: readonly Declaration[] = [
  ...DEFAULT_INIT_STATES.flatMap((name) => declareTag({ name, comment: '' })).map((declared) => ({
    ...declared,
    owner: null,
    implied: true,
  })),
  ...actorClassTree.declarations,
  ...componentClassTree.declarations,
];
