import * as z from 'zod';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import type { Holds } from '../kernel/header.js';
import { reference, typedEntry, type TypedEntry } from '../kernel/markers.js';
import type { Owner } from '../kernel/owner.js';
import type { WorldContent } from '../kernel/world-content.js';
import { ACTIONS } from './action-type.js';
import { registriesDeclaredBy } from './add-data-registry.js';

export const EXPERIENCES = 'experiences';
export const ACTION_SETS = 'actionSets';

/** Discovery declares each feature's name here, so that any definition may name any feature. */
export const FEATURES = 'features';

const actionSetSchema = z.strictObject({
  features: z
    .array(reference(FEATURES))
    .prefault([])
    .describe('Active in a world for as long as it has this.'),
  actions: z.array(typedEntry(ACTIONS)).prefault([]).describe('Applied to that world, after the features.'),
});

const experienceSchema = actionSetSchema.extend({
  actionSets: z.array(reference(ACTION_SETS)).prefault([]),
  defaultPawn: reference(ACTOR_CLASSES).optional().describe("The class of a player's pawn."),
  playerState: reference(ACTOR_CLASSES).optional().describe("The class of a player's state."),
});

type ActionSet = z.output<typeof actionSetSchema>;
type ExperienceDefinition = z.output<typeof experienceSchema>;

export const actionSetsSection: DefinitionSection<ActionSet> = {
  name: ACTION_SETS,
  description: 'Features and actions that several experiences share.',
  shape: 'map',
  schema: actionSetSchema,
  declares: ({ actions }) => actions.flatMap(registriesDeclaredBy),
};

export const experiencesSection: DefinitionSection<ExperienceDefinition> = {
  name: EXPERIENCES,
  description: 'Game modes: the features and actions of the worlds that choose one.',
  shape: 'map',
  schema: experienceSchema,
  declares: ({ actions }) => actions.flatMap(registriesDeclaredBy),
};

/** An experience with its action sets folded in. */
export interface Experience {
  readonly name: string;
  readonly owner: Owner;
  readonly features: readonly string[];
  /** Its own, then each action set's. */
  readonly actions: readonly TypedEntry[];
  readonly defaultPawn: string | null;
  readonly playerState: string | null;
}

export function findExperience(content: WorldContent, name: string): Experience | undefined {
  const declared = content.catalog.find(EXPERIENCES, name)?.name;
  return declared === undefined ? undefined : content.derive(resolve, declared);
}

function resolve({ catalog }: WorldContent, name: string): Experience {
  const found = catalog.find(EXPERIENCES, name);
  const own = found?.definition as ExperienceDefinition;
  const sets = [
    own,
    ...[...new Set(own.actionSets)].flatMap(
      (each) => (catalog.find(ACTION_SETS, each)?.definition as ActionSet | undefined) ?? [],
    ),
  ];
  return {
    name,
    owner: found?.owner ?? null,
    features: [...new Set(sets.flatMap(({ features }) => features))],
    actions: sets.flatMap(({ actions }) => actions),
    defaultPawn: own.defaultPawn ?? null,
    playerState: own.playerState ?? null,
  };
}

/** The feature that defines an experience is held too: high enough to keep the definition, and the code of its actions. */
export function holdsOf(experience: Experience | undefined): Holds {
  if (!experience) return [];
  const { features, owner, actions } = experience;
  const holds: Holds = features.map((feature) => ({ feature, state: 'Active' }));
  if (owner !== null && !features.includes(owner))
    holds.push({ feature: owner, state: actions.length > 0 ? 'Loaded' : 'Registered' });
  return holds;
}
