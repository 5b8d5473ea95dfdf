/** Everything that a project has before it adds anything. A new section or type is one line here. */
import type { ActionType } from '../actions/action-type.js';
import { actionsSection } from '../actions/actions-section.js';
import { externalAction } from '../actions/external.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import type { Declaration } from '../kernel/name-index.js';
import type { TypesByKind } from '../kernel/type-registry.js';
import { declareTag, TAGS } from '../tags/tag-name.js';
import { tagTablesSection } from '../tags/tag-tables-section.js';
import { tagsSection } from '../tags/tags-section.js';

export type TypeKinds = {
  actions: ActionType;
};

export const STOCK_SECTIONS: readonly DefinitionSection[] = [tagsSection, tagTablesSection, actionsSection];

export const STOCK_TYPES: TypesByKind<TypeKinds> = {
  actions: [externalAction],
};

/** Discovery declares each feature's name here, so that any definition may name any feature. */
export const FEATURES = 'features';

/** What `reference` can point to. */
export const REFERABLE_SECTIONS: readonly string[] = [
  TAGS,
  FEATURES,
  ...STOCK_SECTIONS.filter(({ shape }) => shape === 'map').map(({ name }) => name),
];

const DEFAULT_INIT_STATES = [
  'InitState.Spawned',
  'InitState.DataAvailable',
  'InitState.DataInitialized',
  'InitState.GameplayReady',
];

export const STOCK_NAMES: readonly Declaration[] = DEFAULT_INIT_STATES.flatMap((name) =>
  declareTag({ name, comment: '' }).map((declared) => ({ ...declared, owner: null, implied: true })),
);
