import { actorClassTree } from '../actors/actor-classes.js';
import type { CheckContext, DefinitionSection } from '../kernel/definition-section.js';
import { errorOf, quote, warningOf, type Finding } from '../kernel/findings.js';
import { foldName } from '../kernel/names.js';
import {
  COMPONENT_CLASSES,
  componentClassSchema,
  componentClassTree,
  findMisfit,
  initRulesOf,
  type ComponentClassDefinition,
  type InitRules,
} from './component-classes.js';
import { builtInComponentsOf, type ComponentClassFields } from './components.js';
import { INIT_STATES, orderFrom } from './init-order.js';
import { findBlockers, findFeature } from './requirements.js';

export const componentClassesSection: DefinitionSection<ComponentClassDefinition> = {
  name: COMPONENT_CLASSES,
  description: 'Components: their starting data, and what their init states wait for.',
  shape: 'map',
  schema: componentClassSchema,
  check: (definition, context) => [
    ...componentClassTree.check(context),
    ...checkStatesExist(definition, context),
  ],
};

function checkStatesExist({ initState }: ComponentClassDefinition, context: CheckContext): Finding[] {
  const order = orderFrom(context.listBase(INIT_STATES)).map(foldName);
  return Object.entries(initState?.requires ?? {}).flatMap(([key, { features, allFeatures }]) =>
    [key, ...Object.values(features), ...(allFeatures === undefined ? [] : [allFeatures])]
      .filter((state) => !order.includes(foldName(state)))
      .map((state) => ({
        ...warningOf(
          'not_an_init_state',
          `${quote(state)} is not in initStates, so it counts only in a world that adds it.`,
        ),
        path: ['initState', 'requires', key],
      })),
  );
}

/** Of an actor class: whether its built-in components fit it, and can ever finish initialising. */
export function checkBuiltInComponents(context: CheckContext): Finding[] {
  const lineage = actorClassTree.draftLineage(context, context.name);
  const components = builtInComponentsOf(lineage.definitions as readonly Partial<ComponentClassFields>[]).map(
    (name) => componentClassTree.draftLineage(context, name),
  );
  const misfits = components.flatMap(({ names }) => findMisfit(names, lineage.names) ?? []);
  const circle = findCircularWait(
    components.flatMap((each) => initRulesOf(each) ?? []),
    orderFrom(context.listBase(INIT_STATES)),
  );
  const problems = [
    ...misfits.map((misfit) => errorOf('invalid_component', misfit)),
    ...(circle ? [warningOf('circular_wait', circle)] : []),
  ];
  return problems.map((problem) => ({ ...problem, path: ['components'] }));
}

/** Plays the handshake through, with every fact true and every outside feature on time. Whatever is left waits in a circle. */
function findCircularWait(rules: readonly InitRules[], order: readonly string[]): string | undefined {
  const rankOf = (state: string | null): number =>
    order.findIndex((each) => state !== null && foldName(each) === foldName(state));
  const all = rules.map((each): InitRules & { state: string | null } => ({ ...each, state: null }));
  // As in a world, the first component with a feature is the one that implements it.
  const features = all.filter((each) => findFeature(all, each.feature) === each);
  const circumstances = {
    features,
    isFact: () => true,
    hasReached: (state: string | null, goal: string) => rankOf(state) >= rankOf(goal),
  };
  const nextOf = ({ state }: (typeof features)[number]): string | undefined => order[rankOf(state) + 1];
  const blockersOf = (self: (typeof features)[number]): string[] => {
    const inside = (self.requires.get(foldName(nextOf(self) ?? '')) ?? []).map((requirement) => ({
      ...requirement,
      features: Object.fromEntries(
        Object.entries(requirement.features).filter(([name]) => findFeature(features, name)),
      ),
    }));
    return findBlockers(self, inside, circumstances);
  };

  for (let free; (free = features.find((each) => nextOf(each) && blockersOf(each).length === 0));)
    free.state = nextOf(free) ?? null;
  const waits = features
    .filter(nextOf)
    .map((each) => `${each.feature} cannot reach ${nextOf(each)}: ${blockersOf(each).join(' ')}`);
  return waits.length > 0 ? `Its components are in a circular wait. ${waits.join(' ')}` : undefined;
}
