import type { DefinitionSection } from '../kernel/definition-section.js';
import { typedEntry, type TypedEntry } from '../kernel/markers.js';
import { ACTIONS } from './action-type.js';
import { registriesDeclaredBy } from './add-data-registry.js';

export const actionsSection: DefinitionSection<TypedEntry> = {
  name: ACTIONS,
  description: 'What the feature does: in order as it rises, in reverse as it falls.',
  shape: 'list',
  schema: typedEntry(ACTIONS),
  onlyInFeatureData: true,
  declares: registriesDeclaredBy,
};
